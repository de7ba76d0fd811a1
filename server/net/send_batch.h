/* Bytes for many sockets, with one write for each socket however often it is added to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its owner sets the first two, zeroes the rest, and keeps it in place while it is in a batch. */
struct send_stream {
    void *owner;
    int socket;
    uint32_t place;        /* of its write, in that batch */
    uint64_t batch_number; /* the last that it was added to */
};

struct pending_write {
    struct send_stream *stream;
    int socket; /* a copy, so that sending reads nothing of the owner's */
    bool is_tried;
    size_t offset, size; /* in `bytes`, of what is not yet sent */
};

struct send_batch {
    uint64_t number; /* above 0, and new each time that the batch is emptied */
    struct pending_write *writes;
    uint8_t *bytes;
    size_t carried_count; /* the first writes, which the batch before did not get to */
};

/* Gets what a socket would not take. */
typedef void (*send_unsent_fn)(void *owner, const uint8_t *bytes, size_t size);

static inline bool send_batch_has(const struct send_batch *batch, const struct send_stream *stream)
{
    return stream->batch_number == batch->number;
}

void send_batch_add(struct send_batch *batch, struct send_stream *stream, const uint8_t *bytes,
                    size_t size);

/* One send(), which never waits. Threads may try different places at once. */
void send_batch_try(struct send_batch *batch, size_t place);

/* Empties `batch`, and makes the empty `next` its successor. Writes that were not tried go first in
 * that, and what is left of the others goes to `on_unsent`. */
void send_batch_hand_over(struct send_batch *batch, struct send_batch *next,
                          send_unsent_fn on_unsent);

void send_batch_release(struct send_batch *batch);
