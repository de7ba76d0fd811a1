/* Sync, its clients and its threads, as the stages of a build share them. */
#pragma once

#include <common/thread_pool.h>
#include <proto/prediction.h>

#include "budget.h"
#include "full_states.h"
#include "message_picker.h"
#include "record_writer.h"
#include "welcome.h"

/* The fields of a Frame that are about the client itself. Each is state: the client is marked as
 * owed it, and gets the latest with its next frame. */
enum own_field {
    OWN_WELCOME = 1 << 0,
    OWN_SCENE = 1 << 1,
    OWN_VIEW = 1 << 2,
    OWN_SKILLS = 1 << 3,
    OWN_COOLDOWNS = 1 << 4,
    OWN_ACK = 1 << 5, /* with the walls, if it needs new ones */
    OWN_COMBAT_SUMMARY = 1 << 6,
};

/* What a client's last acknowledgement was made from. */
struct acked_state {
    uint32_t sequence;
    struct vec2 position;
    float walk_speed_m_s;
};

struct sync_client {
    uint32_t place;     /* in `sync.clients` */
    uint32_t player_id; /* 0 for a spectator */
    uint32_t features;
    uint32_t owed_fields;
    uint32_t unblocked_ticks, blocked_ticks; /* in a row, up to now */
    bool blocked;
    bool is_put_off; /* this build has no room left for its frame */
    bool has_overflowed;

    /* Its frame, in one thread's output. */
    uint32_t frame_thread, frame_bytes;
    size_t frame_offset;

    bool behind;           /* the last build held something back for the budget */
    bool told_behind;      /* as its last frame said */
    bool rested;           /* the last build passed it over, to save time */
    bool messages_lead;    /* under pressure, messages and state take turns at the first claim */
    uint32_t record_count; /* when it was last served */
    uint32_t mean_record_bits; /* in its last frame that left some out */
    uint32_t digest_tick;

    /* Where it looks from. A player's is the stay of its entity. */
    uint32_t scene_index; /* NO_SCENE for none */
    uint32_t own_slot, own_serial;
    struct view_radii own_view;

    struct replica_set replicas;
    struct budget budget;
    struct message_queue queue;
    uint32_t *addressed; /* growable; this tick's messages for it, as places in the log */
    uint32_t addressed_bytes, addressed_combat_bytes;

    /* Most ticks touch nothing from here on. */
    uint32_t plan_index, scene_generation;
    uint32_t watched_plan_index, focus_id;
    uint32_t *focus_slots; /* growable; what a spectator's focus saw in the last tick */
    uint8_t *view_field, *skills_field; /* growable; kept to tell when they change */
    struct acked_state acked;
    struct wall_window wall_window;
    Sl__CombatSummary combat_summary;
};

/* Totals since the start, and one maximum. */
struct frame_tally {
    uint64_t frame_count, frame_bytes, spectator_bytes;
    uint64_t full_state_bytes, own_state_bytes, summary_bytes;
    uint64_t deferred_enters, deferred_corrections;
    uint64_t player_ticks, visible_pairs, scene_pairs;
    size_t longest_wait_ticks;
};

/* All that one thread writes to while it builds frames, but for the client at hand. */
struct worker {
    const struct sync *sync;
    uint32_t thread;
    uint32_t tick; /* for which it is ready */
    uint8_t *frames;
    struct frame_tally tally;
    struct batch_scratch batches;

    /* Scratch, for the client at hand. The arrays are growable. */
    struct client_diff diff;
    struct message_picker messages;
    uint8_t *own_fields;
    size_t own_state_bytes, summary_bytes; /* of those, for the counters */
    struct wall_window wall_window;        /* as the client will have it after them */
    struct level_change *level_changes;
    struct aoi_neighbour *neighbours;
    uint32_t *numbers;
    struct record_writer records;
};

struct sync {
    const struct world *world;
    struct sync_config config;
    struct sync_sight sight;
    uint8_t *player_welcomes[FEATURE_SETS], *spectator_welcome; /* growable; fields of a Frame */

    struct sync_client **clients; /* growable */
    struct hash_map *players;     /* clients, by their player's id */
    size_t spectator_count;
    size_t first_place; /* who is served first when not all can be */

    /* Of this tick, for all clients. */
    size_t *scene_sizes; /* growable; how many entities each has */
    struct entities entities;
    struct aoi_events events;
    struct message_router router;
    struct full_states full_states;

    struct thread_pool *pool;
    struct worker **workers; /* growable; one for each thread */

    /* Messages that did not go as they were, since the start. */
    uint64_t refused_count, summed_count, dropped_count;
};

static inline bool is_spectator(const struct sync_client *client)
{
    return client->player_id == 0;
}

/* How large its next frame may be. */
static inline size_t client_room_bytes(const struct sync_client *client)
{
    return budget_room(&client->budget, client->behind && !client->rested);
}
