/* A thread that makes one round of writes at a time. With thousands of clients, send() is half of a
 * tick, and this lets the next tick start beside it. Every call is for the event loop's thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <event2/event.h>

struct courier;

/* Gets what a socket would not take, on the event loop's thread. */
typedef void (*courier_return)(void *sender, const uint8_t *bytes, size_t size);

/* NULL when the system has no thread or descriptor to spare. */
struct courier *courier_create(struct event_base *events, courier_return give_back);
void courier_destroy(struct courier *courier);

/* Waits for the round under way, if there is one. Call it before adding to the next. */
void courier_await_round(struct courier *courier);

/* Copies the bytes into the next round, and returns its number, or 0 when they don't fit. Until
 * that round is over, the socket must stay open, and nothing else may be written to it. */
uint64_t courier_add(struct courier *courier, void *sender, int socket, const uint8_t *bytes,
                     size_t size);

/* A small round is made at once, on this thread. */
void courier_start_round(struct courier *courier);

/* Returns once that round is over, starting it if need be. */
void courier_finish(struct courier *courier, uint64_t round);

/* How long the thread has spent on the rounds that are over. */
uint64_t courier_busy_ns(const struct courier *courier);
