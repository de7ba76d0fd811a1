/* Bots playing in real time on one event loop: they log in at a steady rate, read as frames
 * arrive, and think once a tick, each at its own moment so that the work is spread out. */
#pragma once

#include <bots/behaviour.h>
#include <client/client.h>

enum {
    MAX_BOTS = 60000, /* a connection needs a local port */
    DEFAULT_LOGINS_PER_S = 1000,
    LOGIN_WAIT_S = 20
};

struct swarm_options {
    struct address server;
    uint32_t count;
    uint32_t logins_per_s;
    const struct behaviour *behaviour;
    const char *name_prefix, *key_secret; /* outlive the swarm */
    uint64_t seed;
    struct network network;
    bool asks_for_skills; /* so that they cast only those that they have and can pay for */

    /* If not 0, the bots after this many decode only their own entity, unless they fight. They send
     * and are sent the same as the others. */
    uint32_t max_decoders;

    /* May be NULL. Called for each hit that a bot is told it dealt or took. */
    void (*on_own_hit)(void *context, uint32_t own_id, const Sl__HealthChange *hit);
    void *context;
};

/* Since the swarm was created. */
struct swarm_tally {
    uint32_t connected; /* were welcomed */
    uint32_t rejected;  /* were not */
    uint32_t disconnects;
    uint64_t violations;
    uint64_t casts; /* that the server announced */
    uint64_t received_bytes, received_wire_bytes, sent_bytes;
    uint32_t decoders; /* now: those playing that decode every entity */
    uint64_t visible;  /* now: others in all their mirrors together */
    uint64_t acks, mispredictions;
    uint32_t timed_count; /* of those that know their round trip */
    double rtt_sum_ms;
    double client_s; /* the time that each has been playing, added up */
    uint64_t turns, missed_turns;
};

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

/* The server's, or 0 until a bot is welcomed. */
uint32_t swarm_tick_hz(const struct swarm *swarm);

/* Counts from 0. NULL unless that bot is playing. */
struct client *swarm_client(const struct swarm *swarm, uint32_t number);
bool swarm_bot_decodes(const struct swarm *swarm, uint32_t number);
const char *swarm_bot_name(const struct swarm *swarm, uint32_t number);

/* The caller frees it. */
char *bot_name_create(const char *prefix, uint32_t number);

/* Raises the limit on open files, which child processes inherit, or says what to change. */
bool make_room_for_sockets(uint32_t count, struct failure *failure);
