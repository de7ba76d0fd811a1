/* A thread that sends one batch of writes at a time. With thousands of clients, send() is half of a
 * tick, and this lets the next tick start beside it. Every call is for the event loop's thread. */
#pragma once

#include <event2/event.h>

#include "send_batch.h"

struct send_thread;

/* With a `thread_count` above 1, it has helpers that share each batch. `on_unsent` is called on the
 * event loop's thread. NULL when the system has no thread or descriptor to spare. */
struct send_thread *send_thread_create(struct event_base *events, uint32_t thread_count,
                                       send_unsent_fn on_unsent);

/* First sends what it has. */
void send_thread_destroy(struct send_thread *sender);

/* Ends the batch under way, if there is one. Call it before adding to the next, and then start
 * that. Writes that the thread has not reached go first in the next batch, where what is added for
 * the same socket shares their send(). A write is put off only once: this waits for those that
 * were. */
void send_thread_recall(struct send_thread *sender);

/* Copies the bytes into the next batch. False when they don't fit. While the stream is in a batch,
 * its socket must stay open, and be written to only through here. */
bool send_thread_add(struct send_thread *sender, struct send_stream *stream, const uint8_t *bytes,
                     size_t size);

/* Takes a write that must come after the stream's in the batch, so that the caller need not wait.
 * False, with nothing taken, if the stream is in no batch. */
bool send_thread_follow(struct send_thread *sender, struct send_stream *stream,
                        const uint8_t *bytes, size_t size);

/* A small batch is sent at once, on this thread. */
void send_thread_start_batch(struct send_thread *sender);

bool send_thread_has(const struct send_thread *sender, const struct send_stream *stream);

/* Returns once the stream is in no batch, starting one if need be. */
void send_thread_finish(struct send_thread *sender, const struct send_stream *stream);

/* How long the thread has spent on the batches that are over. */
uint64_t send_thread_busy_ns(const struct send_thread *sender);

/* How many of the writes that were added shared an earlier one's send(). */
uint64_t send_thread_joined_count(const struct send_thread *sender);
