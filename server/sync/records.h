/* Writes a client's dues as Frame.changes, and chooses among them when they don't all fit. */
#pragma once

#include "roster.h"

struct draft {
    struct bit_writer writer; /* holds the result */
    size_t record_bits;       /* of the result, without its counts and padding */
    size_t movement_bits;     /* of those, the ones that aren't presence */
    size_t health_bits;

    /* Set by records_measure(), for all the dues. */
    size_t least_bits;
    size_t largest_record_bytes;
};

struct drafting {
    const struct roster *roster;
    struct subjects *subjects;
    struct review *review;
    struct draft *draft;
};

void records_measure(const struct drafting *job);

/* Writes every due. False when that takes more than `room_bytes`. */
bool records_write_all(const struct drafting *job, size_t room_bytes);

/* Writes the most urgent that fit. With room for two of the largest, none can starve. */
void records_write_urgent(const struct drafting *job, size_t room_bytes);

void records_write_none(const struct drafting *job);
