/* What players, monsters and NPCs have in common, and how one enters and leaves a scene. */
#pragma once

#include "state.h"

enum {
    MAX_ENTITIES = 2000000,
    DEFAULT_HP = 100,
    DEFAULT_SPEED_M_S = 5,
};

/* AOI categories, for queries. */
enum category {
    CATEGORY_PLAYER = 1,
    CATEGORY_MONSTER = 2,
    CATEGORY_NPC = 4,
    CATEGORY_AGGRESSIVE = 8,
};

enum gait {
    GAIT_STANDING,
    GAIT_AWAITING_PATH,
    GAIT_ON_PATH,
    GAIT_STEERING,
    GAIT_STEPPING, /* to `goal`, in this tick */
    GAIT_STEPPED,
};

struct walk {
    enum gait gait;
    struct vec2 leg_start, direction;
    float leg_m, walked_m;
    struct vec2 goal;
    struct vec2 *turns; /* after this leg, last first */
    struct path_request request;
};

struct cast {
    const struct skill *skill;
    uint32_t target_id; /* 0 for none */
    bool is_aimed;
    struct vec2 aim; /* a circle's centre, or a sector's direction */
};

/* It keeps its address and id for life, through portals and respawns. */
struct entity {
    struct entity_state state;
    struct scene *scene; /* its last, while it is in none; NULL in a vacated slot's copy */
    uint32_t changed_tick, entered_tick;
    float pace_m_s;   /* its speed when it walks */
    bool is_asleep;   /* until someone sees it */
    struct walk walk; /* moving touches nothing below this */

    struct player *player; /* exactly one of these three */
    struct monster *monster;
    struct npc *npc;

    uint32_t categories, place_in_scene;
    bool is_labelled;
    uint32_t defence;
    uint32_t own_look, disguise_look;
    bool has_own_view; /* or else it has its scene's */
    struct view_radii own_view;
    float flight_view_m;
    struct cast cast; /* while `windup` runs */
    struct cooldown *cooldowns;

    entity_action think;
    struct timer thought, windup, flight, disguise;
};

/* It is in no scene yet. */
struct entity *entity_create(struct scene *scene, Sl__EntityKind kind, const char *name,
                             entity_action think);

/* Frees its monster or NPC part too, but not its player. */
void entity_destroy(struct entity *entity);

/* Lets orders address it by its name, which no other label may have. */
void entity_label(struct entity *entity);

/* For one that comes back as a stranger. */
void entity_renew_id(struct entity *entity);

/* NULL unless it is alive and in that scene. */
struct entity *entity_find_living(const struct scene *scene, uint32_t id);

/* An online player, or else a labelled entity, which may be out of its scene. */
struct entity *entity_find_named(const struct world *world, const char *name);

/* At the nearest free ground. */
void entity_enter_scene(struct entity *entity, struct scene *scene, struct vec2 position);
void entity_leave_scene(struct entity *entity);
void entity_change_scene(struct entity *entity, struct scene *scene, struct vec2 position);

/* Frees the slots that the last tick vacated. */
void entities_forget_removed(struct world *world);

/* The position must be free ground. */
void entity_set_position(struct entity *entity, struct vec2 position);

/* Works out its look and view from its own and the effects on it. */
void entity_refresh_senses(struct entity *entity);

void entity_think_at(struct entity *entity, uint32_t tick);

static inline struct world *world_of(const struct entity *entity)
{
    return entity->scene->world;
}

static inline struct entity *entity_of_request(struct path_request *request)
{
    return (struct entity *)((char *)request - offsetof(struct entity, walk.request));
}

static inline bool entity_is_present(const struct entity *entity)
{
    return entity->state.slot != NO_SLOT;
}

static inline bool entity_is_alive(const struct entity *entity)
{
    return entity->state.hp > 0;
}

/* Nobody has seen it where it is. */
static inline bool entity_is_new(const struct entity *entity)
{
    return entity->entered_tick == world_of(entity)->tick;
}

static inline float entity_distance_m(const struct entity *a, const struct entity *b)
{
    return vec2_distance(a->state.position, b->state.position);
}

/* Call it with any change to `state`, so that sync and the saves notice. */
static inline void entity_mark_changed(struct entity *entity)
{
    uint32_t tick = world_of(entity)->tick;
    if (entity->changed_tick == tick)
        return;
    entity->changed_tick = tick;
    arrput(entity->scene->changed_slots, entity->state.slot);
}
