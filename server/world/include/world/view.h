/* The world as sync and the control channel read it, after a tick's AOI update.
 * Every pointer here lasts until the next tick starts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <aoi/aoi.h>

#include <content/content.h>
#include <proto/framing.h>
#include <proto/game.pb-c.h>

struct world;

#define NO_SLOT UINT32_MAX

/* An entity's stay in one scene. Going through a portal or respawning as a monster ends that, and
 * starts another with the same id in a new slot. */
struct entity_state {
    uint32_t slot;      /* small and dense, for parallel arrays; also its user value in the AOI */
    uint32_t serial;    /* tells this stay from others that had the slot; never 0 */
    uint32_t id;        /* on the wire; never 0 */
    uint32_t player_id; /* 0 unless it is a player */
    Sl__EntityKind kind;
    bool removed; /* in this tick; it stays readable, and its slot unused, until the next */
    uint32_t scene_index;
    aoi_handle aoi_handle;
    const char *name;
    uint32_t look;
    uint32_t hp, max_hp;    /* dead at 0 */
    struct view_radii view; /* no levels unless it is a player */

    struct vec2 position;
    uint16_t heading;     /* where it faces, and walks if it does */
    float speed_m_s;      /* 0 while it stands */
    bool has_destination; /* it walks straight there, and then stops or turns */
    struct vec2 destination;
};

struct slot_list {
    const uint32_t *slots;
    size_t count;
};

struct scene_view {
    const struct scene_plan *plan;
    const struct aoi_world *aoi; /* its events are this tick's */
    struct slot_list entities;   /* all but the removed */
    struct slot_list changed;    /* added, removed or changed in any field this tick; each once */
};

enum onlookers {
    ONLOOKERS_NONE,
    ONLOOKERS_OBSERVERS, /* who saw the subject at `level` or nearer, before or after the update */
    ONLOOKERS_SCENE,
    ONLOOKERS_WORLD,
};

enum message_topic {
    TOPIC_COMBAT, /* under pressure, onlookers may get only the health that results */
    TOPIC_CHAT,   /* and calls and notices */
};

/* An entry in the tick's log. A player who is both an addressee and an onlooker gets it once. */
struct world_message {
    struct bytes encoded; /* a Message, without a length */
    enum message_topic topic;
    uint32_t subject_slot;
    enum onlookers onlookers;
    uint8_t level;
    const uint32_t *addressee_ids; /* player ids: always told, wherever they are */
    size_t addressee_count;
};

/* The first tick is 1. */
uint32_t world_tick(const struct world *world);

const struct content *world_content(const struct world *world);
struct scene_view world_scene(const struct world *world, size_t scene_index);

/* In the order in which they happened. */
const struct world_message *world_messages(const struct world *world, size_t *count);

/* Every slot is below this. */
uint32_t world_slot_limit(const struct world *world);
const struct entity_state *world_entity(const struct world *world, uint32_t slot);

/* Each gives NULL for one who is not in the world. A name may also be a spawn's label. */
const struct entity_state *world_find_player(const struct world *world, uint32_t player_id);
const struct entity_state *world_find_id(const struct world *world, uint32_t id);
const struct entity_state *world_find_name(const struct world *world, const char *name);
