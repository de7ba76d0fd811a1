/* Who goes first when a frame is too small: the nearer and the longer waiting. */
#pragma once

#include "roster.h"

struct choice {
    size_t room_bits;
    uint32_t gap_bits; /* to allow for each record, beside its body */
    uint32_t tick_hz;
};

/* Sets `chosen` in each of the review's dues. */
void choose_urgent(const struct roster *roster, struct review *review, struct choice choice);
