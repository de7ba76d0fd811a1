/* Who goes first when a frame is too small: the nearer and the longer waiting. */
#pragma once

#include "roster.h"

enum {
    HEAD_OF_LINE = 2 /* the client's own entity, and the most urgent other */
};

/* Fills a growable array with the places of all the dues, the most urgent first. */
void line_up(const struct roster *roster, const struct due *dues, uint32_t tick_hz,
             uint32_t **line);
