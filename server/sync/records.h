/* Writes a client's dues as Frame.changes, and chooses among them when they don't all fit. */
#pragma once

#include "roster.h"

struct draft {
    struct bit_writer writer; /* holds the result */
    size_t record_bits;       /* of the result, without its counts and padding */
    size_t movement_bits;     /* of those, the ones that aren't presence */
    size_t health_bits;

    /* Scratch: growable arrays of places in the review's dues. */
    uint32_t *line, *chosen;
};

struct drafting {
    const struct roster *roster;
    struct subjects *subjects;
    struct review *review;
    struct draft *draft;
};

/* Writes every due. False when that takes more than `room_bytes`. */
bool records_write_all(const struct drafting *job, size_t room_bytes);

/* Puts the dues in order of urgency, and returns the room that the head of that line needs. */
size_t records_line_up(const struct drafting *job);

/* After that: writes as much of the line as fits. */
void records_write_urgent(const struct drafting *job, size_t room_bytes);

void records_write_none(const struct drafting *job);

void draft_free(struct draft *draft);
