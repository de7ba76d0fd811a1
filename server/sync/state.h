/* Sync and its clients, shared by the stages of a build. */
#pragma once

#include <common/map.h>

#include "budget.h"
#include "full_states.h"
#include "post.h"
#include "records.h"

struct sync_client {
    size_t place;         /* in `sync.clients` */
    uint64_t whereabouts; /* what that list is sorted by, now and then */
    uint32_t player_id;   /* 0 for a spectator */
    bool blocked;
    uint32_t unblocked_ticks, blocked_ticks; /* in a row, up to now */

    /* Where it looks from. A player's is the stay of its entity. */
    uint32_t scene_index; /* NO_SCENE for none */
    uint32_t own_slot, own_serial;
    struct view_radii own_view;
    uint32_t watched_scene_index, focus_id;
    uint32_t *focus_slots; /* what a spectator's focus saw in the last tick */

    struct roster roster;
    struct mailbox mailbox;
    struct budget budget;

    /* Encoded fields of a Frame, and whether they are yet to be sent. */
    uint8_t *scene_field, *view_field;
    bool owes_welcome, owes_scene, owes_view;

    bool behind;      /* the last build held something back */
    size_t due_count; /* when it was last served */
    bool rested;      /* the last build passed it over, to save time */
    bool told_behind; /* as its last frame said */
    bool mail_leads;  /* under pressure, messages and state take turns at the first claim */
    uint32_t digest_tick;
    size_t frame_offset, frame_bytes; /* in `sync.frames` */
};

/* Totals since the start, and gauges of the last build. */
struct tally {
    uint64_t frame_count, frame_bytes, spectator_bytes;
    uint64_t movement_bits, presence_bits, health_bits;
    uint64_t message_bytes[TOPIC_COUNT];
    uint64_t deferred_enters, deferred_corrections;
    size_t longest_wait_ticks;
};

struct sync {
    const struct world *world;
    struct rules rules;
    uint8_t *welcome_fields[2]; /* for a player, and for a spectator */

    struct sync_client **clients;
    size_t spectator_count;
    size_t first_place; /* who is served first */
    struct {
        uint32_t key; /* the player's id */
        struct sync_client *value;
    } * players;

    /* Of this tick, for all clients. */
    struct subjects subjects;
    struct post post;
    struct full_states full_states;
    struct routed_event *events; /* the AOI's, in a list for each watcher */
    uint32_t *first_events;      /* by slot */
    uint8_t *frames;

    /* Scratch, for the client at hand. */
    struct sighting *sightings;
    struct review review;
    struct draft draft;
    struct aoi_neighbour *neighbours;

    struct tally tally;
};

static inline bool is_spectator(const struct sync_client *client)
{
    return client->player_id == 0;
}

/* welcome.c: returns a growable array. */
uint8_t *encode_welcome_field(const struct sync *sync, bool spectator);

/* sight.c: the first once a tick; the second follows one client's scene and view, and fills
 * `sync->sightings`. */
void route_aoi_events(struct sync *sync);
void gather_sightings(struct sync *sync, struct sync_client *client);

/* frame.c: updates what the client is owed, and if it `may_send`, builds its frame. */
void serve_client(struct sync *sync, struct sync_client *client, bool may_send);
