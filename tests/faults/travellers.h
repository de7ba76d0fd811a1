/* Players that earn gold, walk through portals, follow redirects, and log in elsewhere when their
 * node fails. Each remembers what it was told, and judges what it finds after every login. */
#pragma once

#include "nodes.h"

/* The moments of a hand-off that a client can see. */
enum step {
    STEP_NONE,
    STEP_BYE_LOST,    /* committed, and the client never hears of it; at the old node */
    STEP_REDIRECTED,  /* told, and not yet there; at the new node, like those below */
    STEP_TICKET_SENT, /* in the next few ticks the ticket is spent and the player joins */
    STEP_ARRIVED,
};

struct travellers_options {
    struct nodes *nodes;
    uint32_t count;
    uint32_t
        settler_count; /* of those, how many stay in the scene that their first portal leads to */
    float scene_side_m;
    double most_stay_s; /* in a scene, before it sets off for a portal */
    double earn_interval_s;
    double patience_s; /* with a node that doesn't answer */
    uint64_t seed;
};

struct travel_tally {
    uint64_t handoff_count, reconnect_count, probe_count, guild_count;
    double *handoff_ms;     /* a growable array: from the portal to the new scene's first frame */
    double most_lost_s;     /* of play, to any one fault */
    uint64_t twice_live;    /* an old connection still played, after a new one was welcomed */
    uint64_t lost_values;   /* less gold than a hand-off had committed */
    uint64_t gained_values; /* more gold than was ever asked for */
    uint64_t violations;    /* of the protocol */
};

struct travellers;

struct travellers *travellers_create(const struct travellers_options *options);
void travellers_destroy(struct travellers *all);

/* Reads and acts for a few milliseconds. */
void travellers_turn(struct travellers *all);
void travellers_play(struct travellers *all, double seconds);

/* Plays until one of them is at that step, and gives the node concerned. NULL after a minute. */
struct node *travellers_await_step(struct travellers *all, enum step step);

/* From now on the database may be out of reach, so what is earned may never be saved. */
void travellers_expect_fault(struct travellers *all);

/* Whether every one of them has earned something since that time. */
bool travellers_have_all_earned(const struct travellers *all, uint64_t since_ns);

struct travel_tally *travellers_tally(struct travellers *all);
