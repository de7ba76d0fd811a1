/* `--html`: one page, which needs no other file, that plays the scenarios back. */
#pragma once

#include "play.h"

void playback_page_write(FILE *stream, const struct result *results, size_t count);
