/* Warnings about a movement log that reads cleanly, but may not mean what it is taken to. */
#pragma once

#include <common/movement_log.h>
#include <common/problems.h>

void movement_log_warn_of_doubts(const struct movement_log *log, struct problems *problems);
