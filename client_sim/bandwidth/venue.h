/* One trial's server and clients, stepped together, with the server's truth after each step. */
#pragma once

#include <harness/lock_step.h>
#include <testbed/testbed.h>

#include "study.h"

/* An entity that has been outside its tolerance in a mirror since some tick. */
struct lapse {
    uint32_t id, since_tick;
};

struct player {
    struct client *client;
    char *name;
    struct mind mind;
    bool decodes; /* otherwise it only reads, once it has been welcomed */

    uint64_t received_by_tick[MAX_TICK_HZ]; /* a ring of the last second */
    struct lapse *lapses;                   /* growable */
    uint32_t *unlearnt_ids;                 /* growable */
};

struct venue {
    const struct study *study;
    const struct run *run;
    struct testbed testbed;
    struct lock_step *driver;
    struct client_buffers *buffers;
    struct player **players; /* growable, in the order they joined */
    uint32_t decoding_count, max_decoding_count;
    struct client_traffic departed_traffic;
    uint64_t departed_violations;

    const Sl__Truth *truth; /* lasts until the control link's next call */
    uint32_t tick;
    struct sighting *entities; /* growable; a copy of the truth that lasts the whole tick */
    uint32_t *place_of_id;     /* growable; in `entities`, and may be stale */
};

/* Close it even when opening fails. */
bool venue_open(struct venue *venue, const struct study *study, const struct run *run,
                const struct mode *mode, struct failure *failure);
bool venue_close(struct venue *venue);

/* Each takes effect in the next tick. Joining gives NULL on a failure. */
struct player *venue_join(struct venue *venue, const char *name, struct failure *failure);
bool venue_leave(struct venue *venue, struct player *player, struct failure *failure);
void venue_set_view(struct venue *venue, const struct player *player, struct view view);

/* Runs a tick and reads the truth. Fails if the server dropped a client or refused an order. */
bool venue_tick(struct venue *venue, struct failure *failure);

/* NULL for one who is not in the world. */
const struct sighting *venue_find(const struct venue *venue, uint32_t id);
const struct sighting *venue_find_player(const struct venue *venue, const struct player *player);

/* The player and its interests. NULL on a failure. Lasts until the control link's next call. */
const Sl__Truth__Entity *venue_ask_interests(struct venue *venue, const struct player *player,
                                             struct failure *failure);

/* Of everyone who has played, added up. */
struct client_traffic venue_traffic(const struct venue *venue);
uint64_t venue_violations(const struct venue *venue);
