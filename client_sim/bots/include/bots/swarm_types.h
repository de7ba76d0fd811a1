/* What a swarm of bots is asked to do, and what it counts. */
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
    const struct address *other_servers; /* that the bots are shared out among too */
    size_t other_server_count;
    bool reconnects; /* after any loss that is not final, such as a ban */
    uint32_t count;
    uint32_t logins_per_s;
    const struct behaviour *behaviour;
    const char *name_prefix, *key_secret; /* outlive the swarm */
    uint64_t seed;
    struct network network;
    const struct scene_portals *scene_portals; /* for bots that travel, by Scene.index */
    size_t scene_count;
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
    uint32_t disconnects, reconnects;
    uint32_t playing;  /* now */
    uint32_t arriving; /* now: on their way from one node to another */
    uint32_t ended;    /* now: for good */
    uint64_t handoffs;
    uint64_t violations;
    uint64_t casts; /* that the server announced */
    uint64_t received_bytes, received_wire_bytes, sent_bytes;
    uint32_t decoders; /* now: those playing that decode every entity */
    uint64_t visible;  /* now: others in all their mirrors together */
    uint64_t acks, mispredictions;
    uint32_t timed_count; /* of the connections that know their round trip */
    double rtt_sum_ms;
    double client_s; /* the time that each has been playing, added up */
    uint64_t turns, missed_turns;
};
