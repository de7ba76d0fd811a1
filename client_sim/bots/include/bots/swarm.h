/* Bots playing in real time on one event loop: they log in at a steady rate, read as frames
 * arrive, and think once a tick, each at its own moment so that the work is spread out. */
#pragma once

#include <bots/swarm_types.h>

static inline double swarm_mean_visible(const struct swarm_tally *tally)
{
    return tally->decoders ? (double)tally->visible / tally->decoders : 0;
}

static inline double per_client_s(uint64_t bytes, double client_s)
{
    return client_s > 0 ? (double)bytes / client_s : 0;
}

struct swarm;

struct swarm *swarm_create(const struct swarm_options *options, struct failure *failure);
void swarm_destroy(struct swarm *swarm);

/* Plays for this long. Fails when the first bot finds no server, or sockets run out. The first
 * bot to be rejected, to be dropped or to find a violation logs why. */
bool swarm_run(struct swarm *swarm, uint32_t duration_ms, struct failure *failure);

/* Every bot has been welcomed or rejected. */
bool swarm_has_ramped_up(const struct swarm *swarm);

/* From now on the bots only read. */
void swarm_rest(struct swarm *swarm);

struct swarm_tally swarm_tally(const struct swarm *swarm);
const struct swarm_options *swarm_options(const struct swarm *swarm);

/* From a bot's last frame on one node to its first on the next; 0 when there was none. */
double swarm_handoff_ms_p99(const struct swarm *swarm);

/* The server's, or 0 until a bot is welcomed. */
uint32_t swarm_tick_hz(const struct swarm *swarm);

/* Counts from 0. NULL unless that bot is playing. It may be gone after swarm_run(). */
struct client *swarm_client(const struct swarm *swarm, uint32_t number);
bool swarm_bot_decodes(const struct swarm *swarm, uint32_t number);
const char *swarm_bot_name(const struct swarm *swarm, uint32_t number);

/* The caller frees it. */
char *bot_name_create(const char *prefix, uint32_t number);

/* Raises the limit on open files, which child processes inherit, or says what to change. */
bool make_room_for_sockets(uint32_t count, struct failure *failure);
