/* The world's insides, which only this folder sees. Lists are growable arrays (common/array.h). */
#pragma once

#include <common/array.h>
#include <common/hash_map.h>
#include <common/random.h>
#include <nav/path_finder.h>
#include <proto/arena.h>
#include <world/view.h>
#include <world/world.h>

#include "timers.h"

/* How an intent ends: with the cause of its refusal, or ACCEPTED. */
typedef Sl__Refusal__Cause verdict;
#define REFUSED(cause) SL__REFUSAL__CAUSE__##cause
#define ACCEPTED REFUSED(UNSPECIFIED)

struct scene {
    struct world *world;
    const struct scene_plan *plan;
    struct aoi_world *aoi;
    struct rng rng;
    uint32_t *slots, *changed_slots;

    struct nav_map *nav;
    struct path_finder *paths;

    float widest_aggro_m;
    struct aoi_hit *hits; /* scratch for queries */
    struct entity **found;
};

/* The messages of this tick. Their pointers are filled in last, once the buffers stop moving. */
struct message_log {
    struct world_message *messages;
    uint8_t *encoded;
    uint32_t *addressee_ids;
};

/* What lies above the scenes. */
struct realm {
    struct player **players; /* online */
    struct hash_map *players_by_id, *players_by_name;
    uint32_t *departed_ids; /* in this tick */
    struct hash_map *guilds, *named_parties;
    struct held_notice *held_notices; /* until the disk has what they announce */
};

struct saves {
    uint64_t last_id, on_disk_id;
    struct player **due; /* in this tick, as is all below */
    Sl__Save__Friendship *friendships;
    struct saved_player *players;
    Sl__Save message;
};

enum {
    KIND_LIMIT = SL__ENTITY_KIND__KIND_NPC + 1
};

struct world_totals {
    uint64_t hits_dealt[KIND_LIMIT], hits_taken[KIND_LIMIT];
    uint64_t casts, deaths, refusals, messages, aoi_events;
    struct path_totals paths;
};

struct world {
    const struct content *content;
    uint32_t tick_hz, tick;
    struct scene *scenes; /* one for each of the content's */
    struct realm realm;

    struct entity **slots; /* NULL where free */
    uint32_t *free_slots;
    uint32_t *vacated_slots; /* in this tick; each holds a copy of who left it */
    uint64_t *moving_slots;  /* a bit for each */
    uint32_t last_id, last_serial;
    struct hash_map *entities_by_id, *entities_by_label;
    struct hash_map *absentees; /* by player id: those who left with a cooldown running */

    struct timer_wheel before_moving, after_moving;
    size_t next_player_to_notice;

    struct arena arena;
    struct message_log log;
    struct saves saves;
    char **order_errors;
    uint32_t order_count, *failed_orders;
    struct world_totals totals;
};

/* Rounds up, and gives at least one. */
static inline uint32_t ticks_from_ms(const struct world *world, uint32_t ms)
{
    uint64_t ticks = ((uint64_t)ms * world->tick_hz + 999) / 1000;
    return ticks == 0 ? 1 : ticks > INT32_MAX ? INT32_MAX : (uint32_t)ticks;
}

static inline uint32_t tick_after_ms(const struct world *world, uint32_t ms)
{
    return world->tick + ticks_from_ms(world, ms);
}
