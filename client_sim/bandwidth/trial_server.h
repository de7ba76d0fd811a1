/* One trial's server and clients, stepped together, with the server's truth after each step. */
#pragma once

#include <harness/lock_step.h>
#include <testbed/testbed.h>

#include "meters.h"

struct lab_client {
    struct client *client;
    char *name;
    struct mind mind;
    struct viewer *viewer;
};

struct trial_server {
    const struct study *study;
    const struct run *run;
    struct meters *meters;
    struct testbed testbed;
    struct lock_step *driver;
    struct client_buffers *buffers;
    struct lab_client **players; /* growable, in the order they joined */
    uint64_t departed_bytes;     /* that those who have left had read */

    const Sl__Truth *truth;   /* lasts until the control link's next call */
    struct snapshot snapshot; /* a copy of it that lasts the whole tick */
};

/* Close it even when opening fails. Closing completes the outcome. */
bool trial_server_open(struct trial_server *server, const struct study *study,
                       const struct run *run, const struct mode *mode, struct outcome *outcome,
                       struct failure *failure);
bool trial_server_close(struct trial_server *server);

/* Each takes effect in the next tick. Joining gives NULL on a failure. */
struct lab_client *trial_server_join(struct trial_server *server, const char *name,
                                     struct failure *failure);
bool trial_server_leave(struct trial_server *server, struct lab_client *player,
                        struct failure *failure);
void trial_server_set_view(struct trial_server *server, const struct lab_client *player,
                           struct view_radii view);

/* Runs a tick and reads the truth. Fails if the server dropped a client or refused an order. */
bool trial_server_tick(struct trial_server *server, struct failure *failure);

/* The player and its interests. NULL on a failure. Lasts until the control link's next call. */
const Sl__Truth__Entity *trial_server_ask_interests(struct trial_server *server,
                                                    const struct lab_client *player,
                                                    struct failure *failure);

static inline uint32_t lab_client_id(const struct lab_client *player)
{
    return mirror_scene(client_mirror(player->client)).own_id;
}
