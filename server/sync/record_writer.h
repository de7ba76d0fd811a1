/* Chooses which of a client's records go in its frame. Usually all would fit even at their longest,
 * and none is measured. record_packing.h writes them. */
#pragma once

#include "body_cache.h"
#include "replica_set.h"
#include "value_cache.h"

enum {
    VALUES_LIST = SECTION_NONE
};

/* Bits since the start, by what they carry. */
struct record_tally {
    uint64_t movement_bits, presence_bits, health_bits, value_bits;
};

/* One thread's, for one client after another. */
struct record_writer {
    const struct entities *entities;
    struct client_diff *diff;
    uint32_t told_count; /* the length of the client's table */

    /* The chosen records of each section, and then those with values. */
    struct record_list {
        struct record **records; /* growable */
        uint32_t count;
        uint32_t next_place;
    } lists[SECTION_COUNT + 1];
    size_t change_bits; /* only a limit, if the records were not measured */
    size_t value_bits;

    uint32_t *by_priority; /* growable; places in the diff */
    struct record_tally tally;
    struct body_cache bodies;
    struct value_cache values;
};

/* The writer starts zeroed. */
void record_writer_init(struct record_writer *writer, const struct entities *entities,
                        struct client_diff *diff);
void record_writer_free(struct record_writer *writer);

void record_writer_begin_tick(struct record_writer *writer);

/* After the client's diff. At first no record is chosen. */
void record_writer_begin_client(struct record_writer *writer, const struct replica_set *set);

/* Chooses every record and plain correction, if they are sure to fit. */
bool record_writer_choose_unmeasured(struct record_writer *writer, size_t room_bytes);

/* For the rest, the plain corrections must have become records. */

/* Chooses every record, and returns their size. If that is over `room_bytes`, gives SIZE_MAX, and
 * one of the next two must be called. */
size_t record_writer_choose_all(struct record_writer *writer, size_t room_bytes);
void record_writer_choose_none(struct record_writer *writer);

/* Sorts the records by priority, and returns the room that the client's own entity and the most
 * urgent other need. */
size_t record_writer_prioritise(struct record_writer *writer);

/* After that: chooses the most urgent that fit. */
void record_writer_choose_urgent(struct record_writer *writer, size_t room_bytes);

/* Of what is chosen: the counts that head the sections of Frame.changes, and all of Frame.values.
 */
size_t record_writer_count_bits(const struct record_writer *writer);
size_t record_writer_values_bytes(const struct record_writer *writer);
