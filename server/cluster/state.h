/* A node's insides, which only this folder sees. All of it is the tick thread's. */
#pragma once

#include <common/hash_map.h>
#include <proto/arena.h>
#include <proto/framing.h>

#include "bus.h"
#include "event_log.h"
#include "lease.h"

struct cluster {
    struct cluster_options options;
    struct cluster_parts parts;
    const struct content *content;
    int64_t node_id;
    struct sql *first_connection; /* until the lease takes it over */

    /* NULL until it has joined. */
    struct lease *lease;
    struct event_log *event_log;
    struct bus *bus;

    struct node_view *view; /* the one that the world was last told of */
    bool world_knows_view;
    char **former_web_addresses; /* of nodes that have left, oldest first */
    struct hash_map *members;    /* by player id; see members.h */
    struct hash_map *visitors;   /* by player id; see hand_offs.c */
    uint8_t *occupied_scenes;    /* scratch for the lease's report */
    int64_t last_event_id;       /* that it has acted on */

    /* See moderation_relay.c. */
    struct hash_map *missed_kicks;              /* by folded name */
    struct unsaved_sanction *unsaved_sanctions; /* a growable array, oldest first */

    uint64_t sweep_at_ns;
    struct arena arena;
    uint64_t scripts_hash;
    uint64_t drain_began_ns, drained_since_ns; /* 0 for not */
    uint64_t hand_off_count, arrival_count;
};

static inline void queue_command(const struct cluster *cluster, const Sl__Command *command)
{
    frame_append(cluster->parts.commands, &command->base);
}
