/* A thread that sends one batch of writes at a time. With thousands of clients, send() is half of a
 * tick, and this lets the next tick start beside it. Every call is for the event loop's thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <event2/event.h>

struct send_thread;

/* Gets what a socket would not take, on the event loop's thread. */
typedef void (*send_thread_unsent_fn)(void *owner, const uint8_t *bytes, size_t size);

/* With a `thread_count` above 1, it has helpers that share each batch. NULL when the system has no
 * thread or descriptor to spare. */
struct send_thread *send_thread_create(struct event_base *events, uint32_t thread_count,
                                       send_thread_unsent_fn on_unsent);
void send_thread_destroy(struct send_thread *sender);

/* Waits for the batch under way, if there is one. Call it before adding to the next. */
void send_thread_await_batch(struct send_thread *sender);

/* Copies the bytes into the next batch, and returns its number, or 0 when they don't fit. Until
 * that batch is over, the socket must stay open, and nothing else may be written to it. */
uint64_t send_thread_add(struct send_thread *sender, void *owner, int socket, const uint8_t *bytes,
                         size_t size);

/* Holds a later write to a socket of that batch, and passes it to `on_unsent` when the batch is
 * over, so that the caller need not wait. False, with nothing held, if it is over already. */
bool send_thread_follow(struct send_thread *sender, uint64_t batch, void *owner,
                        const uint8_t *bytes, size_t size);

/* A small batch is sent at once, on this thread. */
void send_thread_start_batch(struct send_thread *sender);

/* Returns once that batch is over, starting it if need be. */
void send_thread_finish(struct send_thread *sender, uint64_t batch);

/* How long the thread has spent on the batches that are over. */
uint64_t send_thread_busy_ns(const struct send_thread *sender);
