/* Warnings about a movement log that reads cleanly, but may not mean what it is taken to. */
#pragma once

#include <common/problems.h>
#include <formats/movement_rows.h>

void movement_log_warn(const struct movement_log *log, struct problems *problems);
