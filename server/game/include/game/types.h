/* The game's data: its component of each kind of entity and of a scene, and the whole.
 * Lists are growable arrays (common/array.h). */
#pragma once

#include <game/notes.h>
#include <game/replicated.h>
#include <game/rules.h>
#include <sim/sim.h>
#include <social/social.h>

enum kind {
    KIND_PLAYER = SL__ENTITY_KIND__KIND_PLAYER,
    KIND_MONSTER = SL__ENTITY_KIND__KIND_MONSTER,
    KIND_NPC = SL__ENTITY_KIND__KIND_NPC,
    KIND_PROJECTILE = SL__ENTITY_KIND__KIND_PROJECTILE,
    KIND_AREA = SL__ENTITY_KIND__KIND_AREA,
    KIND_LIMIT
};

/* For queries. */
enum category {
    CATEGORY_PLAYER = 1,
    CATEGORY_MONSTER = 2,
    CATEGORY_NPC = 4,
    CATEGORY_AGGRESSIVE = 8,
    CATEGORY_EFFECT = 16,
    CATEGORY_CREATURES = CATEGORY_PLAYER | CATEGORY_MONSTER | CATEGORY_NPC,
};

/* What a timer is for. game.c has the function for each. */
enum timer_purpose {
    TIMER_THINK, /* a monster's or NPC's next decision, or a player's respawn */
    TIMER_WINDUP,
    TIMER_FLIGHT,
    TIMER_DISGUISE,
    TIMER_STATUS,
    TIMER_AUTOSAVE,
    TIMER_LOGOUT,
    TIMER_PROJECTILE,
    TIMER_AREA,
    TIMER_SCRIPT,
};

/* ---- Creatures: players, monsters and NPCs ---- */

struct cast {
    const struct skill *skill;
    uint32_t target_id; /* 0 for none */
    bool is_aimed;
    struct vec2 aim; /* a circle's centre, or the direction of a sector or line */
};

struct script_timer {
    struct timer timer;
    char name[MAX_CONTENT_NAME_BYTES + 1];
};

/* The start of each of the three components below. */
struct creature {
    struct timer think, windup, flight, disguise, status;
    float base_speed_m_s; /* before statuses */
    uint32_t defence;
    uint32_t own_look, disguise_look;
    float flight_view_m;
    uint32_t effect_count; /* its projectiles and areas */
    bool is_stunned;

    bool has_own_skills; /* a script has set them; or else it has its type's */
    const struct skill **own_skills;
    struct cast cast; /* while `windup` runs */
    struct cooldown *cooldowns;
    struct active_status *statuses;
    struct script_timer **script_timers;
};

struct place {
    const struct scene_plan *plan; /* NULL for none */
    struct vec2 position;
};

struct player {
    struct creature creature;
    uint32_t place_in_players;
    bool has_own_view; /* or else it has its scene's */
    struct view_radii own_view;
    uint32_t grace_end_tick;
    uint32_t login_tick, surplus_hp;   /* saved health above the most that players.csv allows */
    uint32_t request_penalty_end_tick; /* after a request of its own ran a script out of budget */

    const struct portal *crossed_portal; /* in this tick's stride, */
    struct vec2 stride_start;            /* which began here */
    struct place way_back;               /* while it is in an instance */
    struct place bound_for; /* a scene on another node, which it set out for in this tick */
    bool is_handed_off;     /* it left for another node when this tick ended */

    struct timer autosave, logout;
    uint32_t saved_tick;
    uint8_t *undeclared_values; /* saved ones that the table has no row for; opaque to the game */
};

enum ai_state {
    AI_RESTING,
    AI_WANDERING,
    AI_FIGHTING,
    AI_RETURNING,
    AI_CORPSE,
    AI_GONE, /* out of the scene, until it respawns */
};

enum {
    MAX_THREATS = 8
};

struct threat_table {
    uint32_t count;
    struct threat {
        uint32_t slot, serial; /* of one stay in the scene */
        uint32_t amount;
    } threats[MAX_THREATS];
};

/* What a monster respawns with, whatever scripts made of its last life. */
struct monster_stats {
    uint32_t max_hp, defence, look;
    float speed_m_s;
};

struct monster {
    struct creature creature;
    enum ai_state ai_state;
    uint32_t state_since_tick;
    const struct monster_type *type;
    bool is_wild;       /* its type is a row of the content; or else it owns the type */
    bool never_returns; /* after its death, whatever its type says */
    struct monster_stats born_with;
    struct vec2 home;

    uint32_t target_id; /* in its last thought */
    struct vec2 chase_goal;
    uint32_t retry_tick; /* before which a chase that ended short is not tried again */
    struct threat_table threat;
};

struct npc {
    struct creature creature;
    const struct npc_type *type;
    const struct npc_post *post; /* NULL for one that was spawned later */
    size_t route_place;
};

/* ---- Projectiles and areas that linger ---- */

struct effect {
    struct effect_state state;
    struct timer timer;
    struct skill_area area; /* where an area lies, or where a projectile was aimed */
    uint32_t target_id;     /* that a projectile follows */
    uint32_t start_tick;
    uint32_t next_pulse_ms; /* from its start */
    struct vec2 end;        /* of a straight flight */
};

/* ---- Scenes ---- */

/* What is worked out once for a plan, and shared by its instances. */
struct prepared_plan {
    struct scene_template template;
    uint32_t *spawn_islands, *camp_islands; /* the connected ground that holds most of each area */
};

struct scene_state {
    const struct scene_plan *plan;
    float widest_aggro_m;
    uint32_t player_count;

    /* Of an instance. It belongs to a party, or else to a player, or else to whoever comes next. */
    uint32_t owner_party_id, owner_player_id;
    uint32_t empty_since_tick;
    uint32_t *logged_out_ids; /* players who come back here if it is still open */
};

/* ---- What scripts are told ---- */

enum event_kind {
    EVENT_HIT,
    EVENT_LAND,
    EVENT_DAMAGE,
    EVENT_DEATH,
    EVENT_SPAWN,
    EVENT_RESET,
    EVENT_TIMER,
    EVENT_LOGIN,
    EVENT_ENTER,
    EVENT_TALK,
    EVENT_KIND_COUNT
};

/* It names entities by id, since they may be gone by the time that it is read. */
struct game_event {
    enum event_kind kind;
    uint32_t subject_id, other_id; /* 0 for none */
    struct scene_handle scene;     /* that the subject must still be in; zero for any */
    uint32_t amount;
    struct vec2 point;
    char key[MAX_CONTENT_NAME_BYTES + 1]; /* the skill, type, timer or scene */
};

/* ---- The whole ---- */

struct friendship_change {
    uint32_t player_id, friend_id;
    bool ended;
};

/* What must be saved at the end of this tick. */
struct saves {
    uint64_t last_id;
    uint64_t id; /* of this tick's save, once it has ended; 0 for none */
    struct entity **players;
    struct friendship_change *friendships;
};

struct game_totals {
    uint64_t hits_dealt[KIND_LIMIT], hits_taken[KIND_LIMIT];
    uint64_t casts, deaths, refusals, instances_opened;
};

struct game {
    const struct content *content;
    struct rules rules;
    uint64_t seed;
    struct sim *sim;
    struct social *social;
    struct prepared_plan *prepared; /* one for each plan */
    struct scene **instances;       /* oldest first */
    bool has_portals;
    bool *is_elsewhere; /* for each plan, whether another node hosts it; NULL on a lone server */

    struct entity **players;        /* in the world */
    struct hash_map *players_by_id; /* also those who left in this tick */
    uint32_t *departed_ids;         /* in this tick */
    const char **lingered_names;    /* those of them who had outstayed their connection */
    struct hash_map *offline_cooldowns;
    size_t next_player_to_notice;

    unsigned wanted_events; /* a bit for each kind that a script handles */
    struct game_event *events;
    bool keeps_notes;
    struct note *notes;
    struct saves saves;
    struct game_totals totals;
};

static inline struct game *game_of(const struct entity *entity)
{
    return sim_of(entity)->options.game;
}

static inline struct scene_state *state_of_scene(const struct scene *scene)
{
    return scene->component;
}

static inline const struct scene_plan *plan_of(const struct entity *entity)
{
    return state_of_scene(entity->scene)->plan;
}

static inline bool is_elsewhere(const struct game *game, const struct scene_plan *plan)
{
    return game->is_elsewhere && game->is_elsewhere[plan - game->content->scenes];
}

static inline bool is_player(const struct entity *entity)
{
    return entity->state.kind == KIND_PLAYER;
}

static inline bool is_monster(const struct entity *entity)
{
    return entity->state.kind == KIND_MONSTER;
}

static inline bool is_creature(const struct entity *entity)
{
    return entity->state.kind <= KIND_NPC;
}

/* Projectiles and areas never are. */
static inline bool is_alive(const struct entity *entity)
{
    return entity->state.hp > 0;
}

/* Each is for an entity of its kind. */
#define creature_of(entity) ((struct creature *)(void *)(entity)->component)
#define player_of(entity) ((struct player *)(void *)(entity)->component)
#define monster_of(entity) ((struct monster *)(void *)(entity)->component)
#define npc_of(entity) ((struct npc *)(void *)(entity)->component)
#define effect_of(entity) ((struct effect *)(void *)(entity)->component)
