/* One direction of a TCP connection over a simulated network. It does no I/O and reads no clock,
 * so the same seed gives the same delays.
 *
 * Bytes are cut into segments. Each takes half the round trip, give or take the jitter. A lost one
 * is sent again after TCP's timeout, and holds up all that follow it. */
#pragma once

#include <stdbool.h>

#include <common/bytes.h>

struct network {
    double rtt_ms;
    double jitter_ms;    /* each way, a segment is up to this much early or late */
    double loss_percent; /* of segments, each way */
};

/* Entries for a table of `struct cli_option`. */
/* clang-format off */
#define NETWORK_CLI_OPTIONS(network)                                                               \
    {"rtt", "MS", "Simulate a network with this round trip",                                       \
     .number = &(network).rtt_ms, .most = 10000},                                                  \
    {"jitter", "MS", "A segment is up to this much early or late, each way",                       \
     .number = &(network).jitter_ms, .most = 10000},                                               \
    {"loss", "PERCENT", "Of segments, each way; TCP sends them again",                             \
     .number = &(network).loss_percent, .most = 50}
/* clang-format on */

static inline bool network_is_perfect(struct network network)
{
    return network.rtt_ms == 0 && network.jitter_ms == 0 && network.loss_percent == 0;
}

struct delay_line;

/* Lines with one seed and different streams are unrelated. */
struct delay_line *delay_line_create(struct network network, uint64_t seed, uint64_t stream);
void delay_line_destroy(struct delay_line *line);

/* Copies the bytes of one write. `now_ns` never goes back. */
void delay_line_push(struct delay_line *line, struct bytes bytes, uint64_t now_ns);

/* All that has arrived since the last call, in order. It lasts until the line's next call. */
struct bytes delay_line_take(struct delay_line *line, uint64_t now_ns);

/* When there will next be something to take, or UINT64_MAX when the line is empty. */
uint64_t delay_line_next_due_ns(const struct delay_line *line);

/* The bytes on their way. */
size_t delay_line_size(const struct delay_line *line);
