/* One client's replicas: the entities that it was told of, and how that differs from the truth.
 *
 * A client that is up to date holds exactly what entities.h holds for its level. So all that must
 * be kept of a replica is a key of four bytes:
 *
 *     31         8    7        6       5      4         3        2     1       0
 *     [   slot   ] [pending][in view ][own][health][appearance][far][middle][near]
 *                                          '- its copy is current -' '- told level -'
 *
 * Its low byte lines up with the entity's dirty flags, so one AND says whether the tick concerns
 * it.
 *
 * A replica whose record could not be sent is pending. It is looked at in every tick, and has
 * entries in two more arrays, which exist only meanwhile. State is never queued: the entries say
 * what is owed, and the client gets the latest. */
#pragma once

#include "dirty_filter.h"
#include "record.h"

/* The client's table comes first, in its order. Then come those that wait to enter. */
struct replica_set {
    uint32_t *keys;
    struct replica_wait *waits; /* these two are in step with the keys, or NULL */
    struct pending_replica *pending;
    uint32_t count, capacity;
    uint32_t told_count;
    uint32_t pending_count;
    uint32_t seen_count;

    uint32_t own_id;
    bool gets_baselines;
    bool gets_all_names;
};

#define NO_PLACE UINT32_MAX

/* What replica_set_diff() found, for one client after another. All the arrays are growable. */
struct client_diff {
    struct record *records; /* in the order of the set, and then the new arrivals */
    size_t record_count;

    /* Replicas that need this tick's correction and nothing else. That is most of what is due, and
     * they become records only if the frame is short of room. NO_PLACE follows the last. */
    struct place_list plain;
    struct packed_correction *plain_corrections;
    size_t plain_bits; /* of all those */

    struct level_change *heard; /* subjects of messages, at the nearer of old and new level */
    size_t heard_count;
    size_t correction_count; /* of this tick alone, had the client kept up */

    /* Pending replicas that were not urgent enough to become records. */
    size_t waiting_count;
    size_t newly_pending_count; /* of those, how many were up to date until this tick */

    const struct replica_set
        *next_set; /* the one that will be diffed after this; NULL if unknown */
    struct dirty_filter filter;
    struct place_list flagged;
    struct backlog_rows { /* by place */
        uint16_t *flags;
        uint8_t *matches; /* their low byte, ANDed with the key */
        uint8_t *news;    /* their high byte */
        uint16_t *urgencies;
    } rows;
    struct record **leaving;
    size_t leaving_count;
};
