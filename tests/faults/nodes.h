/* The nodes of a cluster under test. Scene i prefers node i modulo their number. */
#pragma once

#include <harness/server_process.h>

#include "cluster_world.h"
#include "relay.h"
#include "services.h"

enum {
    MAX_NODES = CLUSTER_SCENE_COUNT
};

struct node {
    struct server_process server; /* its pid is 0 while it is down */
    struct relay to_postgres, to_nats;
};

/* Set the first seven, and zero the rest. With relays it must last as long as the program. */
struct nodes {
    struct services *services;
    const char *data_folder;
    uint32_t count, lease_s;
    bool has_relays, keeps_journals;
    FILE *log_stream; /* for the log of each node that exits; NULL shows all logs as they come */

    struct node at[MAX_NODES];
    uint32_t start_count;
    uint32_t lease_exit_count; /* nodes that stopped by themselves, with status 1 */
    uint32_t crash_count;      /* and those that ended in any other way */
};

bool nodes_start(struct nodes *nodes, struct failure *failure);

/* Starts each node that is down or has exited, as systemd would. False if one would not start. */
bool nodes_restart(struct nodes *nodes, struct failure *failure);

/* Notes the nodes that have exited. */
void nodes_reap(struct nodes *nodes);

/* Fails unless every node that runs exits with 0. */
bool nodes_stop(struct nodes *nodes, struct failure *failure);

/* Once they have stopped. Gives how many of their journals, one for each start, replay alone. */
uint32_t nodes_replay_journals(const struct nodes *nodes);

/* The running node with this game address, or NULL. */
struct node *nodes_find(struct nodes *nodes, const char *game_address);

/* Over the nodes that run. None may be paused. */
double nodes_sum_counter(const struct nodes *nodes, const char *name);
