/* The engine's data. A game may read all of it, and changes it through the other headers here.
 *
 *   sim ──▶ scenes ──▶ entities ──▶ the game's component
 *              └─────▶ a template, shared with its other instances
 *
 * Nothing in one scene points into another. The slots, the timer wheels and the message log are
 * indexes over all scenes, so that an idle scene costs nothing and messages have one order. */
#pragma once

#include <common/array.h>
#include <common/hash_map.h>
#include <common/random.h>
#include <nav/path_finder.h>
#include <sim/entity_state.h>
#include <sim/logged_message.h>

/* ---- Timers ---- */

enum timer_phase {
    BEFORE_MOVING,
    AFTER_MOVING,
    TIMER_PHASE_COUNT
};

/* Lives in its entity's component, and must be stopped before that is freed. Start with zero. */
struct timer {
    struct entity *entity;
    uint32_t due_tick; /* 0 while it is stopped */
    uint32_t place;    /* in its bucket of the wheel */
    uint8_t phase;
    uint8_t purpose; /* the game's own number for what is due */
};

enum {
    WHEEL_TICKS = 1024
};

/* A timer waits in the bucket of its tick, modulo the wheel's size. A stopped one leaves NULL. */
struct timer_wheel {
    struct timer **buckets[WHEEL_TICKS];
};

/* ---- Entities ---- */

enum walk_mode {
    WALK_STANDING,
    WALK_AWAITING_PATH,
    WALK_ON_PATH,
    WALK_STEERING,
    WALK_STEPPING, /* to `path.goal`, in this tick */
    WALK_STEPPED,
    WALK_PILOTED, /* by a client's buffered moves */
};

struct walk {
    enum walk_mode mode;
    bool has_skipped; /* its last stride would have ended in a wall */
    float leg_m, walked_m;
    struct vec2 leg_start, direction;
    struct vec2 *turns; /* after this leg, last first */
};

/* It keeps its address and id until it is destroyed, in and out of scenes. */
struct entity {
    struct entity_state state;
    struct scene *scene;   /* which owns it, also while it is absent */
    uint32_t changed_tick; /* of `state`, but for things with a dirty bit that are not saved */
    uint32_t listed_tick;  /* when it was last put in its scene's `changed_slots` */
    bool wants_moved;      /* the game sets it, to have that hook called for the entity */
    bool wants_seen;       /* the same, through entity_want_seen() */
    struct walk walk;      /* walking touches nothing below this */

    struct path_request path;
    struct move_buffer *moves; /* NULL until its first move */
    uint32_t entered_tick;
    uint32_t place_in_scene;     /* in its scene's `slots`, or `absent` */
    uint32_t regenerating_place; /* in the sim's `regenerating`, from 1; 0 when not there */
    uint32_t categories;         /* bits of the game's choice, which queries select by */
    uint32_t team;               /* which sees it while it hides; 0 for none */
    bool is_labelled;
    _Alignas(void *) unsigned char component[]; /* the game's own state for it */
};

/* ---- Scenes ---- */

/* What all instances of a scene share. It outlives them, and never changes. */
struct scene_template {
    const struct ground *ground;
    const struct nav_map *nav;
    const char *aoi_index;   /* NULL for the library's default */
    bool is_single_threaded; /* for one with many instances, which would each have their own threads
                              */
};

/* Names one scene for good: once that has closed, it finds nothing. All zero is none. */
struct scene_handle {
    uint32_t index, generation;
};

struct scene {
    struct sim *sim;
    struct scene_handle handle;
    const struct scene_template *template;
    void *component; /* the game's own state for it */
    bool is_closed;  /* in this tick; it is freed at the start of the next */

    struct aoi_world *aoi;
    uint32_t idle_ticks; /* since anything in it changed */
    struct rng rng;
    struct path_finder *paths;
    uint32_t *slots, *changed_slots;
    struct entity **absent; /* its entities that are out of it for now */
};

/* ---- The whole ---- */

/* How the engine calls the game. Any may be NULL. */
struct sim_hooks {
    void (*entered)(struct entity *entity);
    void (*leaving)(struct entity *entity);
    void (*stopped)(struct entity *entity);                 /* a walk has ended, for any reason */
    void (*moved)(struct entity *entity, struct vec2 from); /* by this tick's stride */
    void (*seen)(struct entity *entity);                    /* it has come into someone's view */
    void (*timer_due)(struct timer *timer);
    void (*destroying)(struct entity *entity); /* stop its timers, and free what it points to */
};

struct sim_options {
    uint32_t tick_hz;
    uint32_t aoi_threads;              /* 0 for the library's default */
    const struct property *properties; /* the table, which outlives the sim */
    size_t property_count;
    bool allows_hiding; /* entity_set_hidden() will be used, which makes the AOI a little dearer */
    bool has_first_come_paths;
    struct sim_hooks hooks;
    void *game; /* for the hooks to find */
};

/* The messages of this tick. Their pointers are filled in last, once the buffers stop moving. */
struct message_log {
    struct world_message *messages;
    uint8_t *encoded;
    uint32_t *addressee_ids;
};

enum {
    ID_CACHE_SIZE = 1 << 15
};

struct sim_totals {
    uint64_t messages, aoi_events;
    uint64_t found; /* by queries */
    struct path_totals paths;
};

/* Lists are growable arrays (common/array.h). */
struct sim {
    struct sim_options options;
    uint32_t tick;

    struct scene **scenes; /* NULL where closed */
    uint32_t last_generation;

    struct entity **slots; /* NULL where free */
    uint32_t *free_slots;
    uint32_t *vacated_slots; /* in this tick; each holds a copy of who left it */
    uint32_t *dirty_slots;
    uint64_t *moving_slots, *hidden_slots; /* a bit for each */
    uint64_t *wants_seen_slots;            /* the same; it saves a cache miss for each AOI event */
    uint64_t *notable_slots; /* the same; changed in this tick, by more than a steady stride */
    uint32_t hidden_count;
    uint32_t last_id, last_serial;
    struct hash_map *entities_by_id, *entities_by_label;

    /* A cache in front of the first map, by an id's low bits. Ids count up, so few share a place.
     */
    struct entity *newest_by_id[ID_CACHE_SIZE];

    uint32_t *regenerating_properties; /* those of the table that have a `regen` */
    struct entity **regenerating;

    struct timer_wheel wheels[TIMER_PHASE_COUNT];
    struct message_log log;
    struct aoi_hit *hits; /* scratch for queries */
    struct entity **found;
    uint32_t *mover_slots; /* scratch for movement */
    struct sim_totals totals;
};

static inline struct sim *sim_of(const struct entity *entity)
{
    return entity->scene->sim;
}

/* Rounds up, and gives at least one. */
static inline uint32_t ticks_from_ms(const struct sim *sim, uint32_t ms)
{
    uint64_t ticks = ((uint64_t)ms * sim->options.tick_hz + 999) / 1000;
    return ticks == 0 ? 1 : ticks > INT32_MAX ? INT32_MAX : (uint32_t)ticks;
}

static inline uint32_t tick_after_ms(const struct sim *sim, uint32_t ms)
{
    return sim->tick + ticks_from_ms(sim, ms);
}
