/* The designers' tables and maps, read and checked once, and immutable after that.
 * Everything here is plain data that lives until content_free(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <jansson.h>

#include <common/geometry.h>
#include <content/bundle.h>
#include <nav/ground.h>
#include <sim/entity_state.h>
#include <sim/property.h>

enum {
    MAX_CONTENT_NAME_BYTES = 64,
    MAX_GREETING_BYTES = 512,
    MAX_MONSTER_SKILLS = 32,
    MAX_PLAYER_SKILLS = 1024,
    MAX_SCRIPTS = 1024,
    MAX_SCRIPT_BYTES = 4 << 20, /* of all together */
    MIN_SCENE_SIDE_M = 1,
    DEFAULT_PLAYER_HP = 100,
    DEFAULT_PLAYER_SPEED_M_S = 5
};

/* Whom a skill gives its status to. */
enum status_side {
    SIDE_FOES,
    SIDE_FRIENDS,
    SIDE_CASTER,
};

/* A row of statuses.csv. Its id is its place in `content.statuses`. */
struct status {
    const char *name;
    enum status_side side;
    uint32_t duration_ms;
    uint32_t pulse_ms;     /* 0 for no pulses */
    uint32_t damage, heal; /* at each pulse */
    uint32_t speed_percent;
    bool stun, stealth;
};

enum skill_shape {
    SKILL_SINGLE,
    SKILL_CIRCLE,
    SKILL_SECTOR,
    SKILL_LINE,
};

/* A row of skills.csv. Its id, on the wire too, is its place in `content.skills`. */
struct skill {
    const char *name;
    enum skill_shape shape;
    float range_m;   /* how far away the aim may be */
    float radius_m;  /* of a circle or sector, or a line's length */
    float angle_deg; /* a sector's full opening */
    uint32_t damage, heal;
    float pull_m, push_m;
    uint32_t windup_ms, cooldown_ms;
    float view_m;         /* a flight: the caster's farthest radius for a while; 0 for none */
    uint32_t look;        /* the caster's appearance for a while; 0 for no change */
    uint32_t duration_ms; /* of those two */

    float width_m;                /* of a line */
    float projectile_speed_m_s;   /* 0: it lands at once */
    uint32_t linger_ms, pulse_ms; /* how long the area stays, and how often it strikes again */
    bool needs_sight;
    const struct status *status;     /* NULL for none */
    const struct property *resource; /* a number that pays the cost; NULL when the skill is free */
    double cost;                     /* whole, if the resource is an int */
};

/* The first row of players.csv. */
struct player_type {
    const char *name;
    uint32_t hp, defence;
    float speed_m_s;
    const struct skill **skills;
    size_t skill_count; /* 0: it may cast any skill */
    bool is_declared;   /* by players.csv */
};

/* What a player is when there is no players.csv. */
#define DEFAULT_PLAYER_TYPE                                                                        \
    {                                                                                              \
        .name = "player", .hp = DEFAULT_PLAYER_HP, .speed_m_s = DEFAULT_PLAYER_SPEED_M_S           \
    }

/* A row of monsters.csv. */
struct monster_type {
    const char *name;
    uint32_t hp, defence, look;
    float speed_m_s;
    float aggro_m;       /* 0: it only fights back */
    float leash_m;       /* from home; 0 for none */
    float wander_m;      /* around home; 0 stands still */
    uint32_t respawn_ms; /* 0 for never */
    const struct skill **skills;
    size_t skill_count;
    bool needs_sight; /* it notices nobody through a wall */
};

/* A row of npcs.csv. */
struct npc_type {
    const char *name;
    const char *greeting;
    uint32_t look;
    float speed_m_s;
};

/* `count` monsters, each with its home on free ground in the area. */
struct camp {
    const struct monster_type *type;
    struct area area;
    uint32_t count;
};

/* An NPC stands at the only point of its route, or patrols all of them in a loop. */
struct npc_post {
    const struct npc_type *type;
    const struct vec2 *route;
    size_t route_count;
};

struct portal {
    struct area area;
    size_t to_scene;     /* in `content.scenes` */
    struct vec2 arrival; /* on free ground, and in no portal */
};

/* A row of scenes.csv, with its map. */
struct scene_plan {
    const char *name;
    const char *aoi_index;
    struct view_radii view;
    bool pvp;
    struct ground ground;
    const struct area *spawns; /* at least one; each has free ground, see ground_pick_free() */
    size_t spawn_count;
    const struct camp *camps;
    size_t camp_count;
    const struct npc_post *npcs;
    size_t npc_count;
    const struct portal *portals;
    size_t portal_count;
    bool is_instanced;  /* each party gets its own copy */
    uint32_t idle_ms;   /* how long an empty copy stays open */
    uint32_t logout_ms; /* how long a player stays after its connection ends */
    uint32_t grace_ms;  /* how long a respawned player is safe */
};

/* A file in the data folder's scripts/. */
struct script {
    const char *name;   /* as "boss.lua" */
    const char *source; /* UTF-8, with a NUL after it */
    size_t size;
};

struct content {
    const struct scene_plan *scenes; /* at least one; new players start in the first */
    size_t scene_count;
    const struct skill *skills;
    size_t skill_count;
    const struct monster_type *monsters;
    size_t monster_count;
    const struct npc_type *npcs;
    size_t npc_count;
    uint64_t fingerprint;        /* of what was loaded, whatever form the files had */
    uint64_t tables_fingerprint; /* the same without the scripts, which a reload may replace */
    struct player_type player;
    const struct property *properties;
    size_t property_count;
    const struct status *statuses;
    size_t status_count;
    const struct script *scripts; /* in order of name */
    size_t script_count;
};

struct content_options {
    const char *data_folder;
    const char *map_path;                /* unless NULL, that map is the only scene */
    const struct content_bundle *bundle; /* unless NULL, read in place of those two, and copied */
    uint32_t rules_version;              /* 1 reads all as the first release did; 0 is the latest */
    bool keeps_files;                    /* for content_bundle() */
    bool is_strict; /* a row, cell or heading that would be ignored is a problem */
};

/* Each writes every problem and warning to `report`, a line each, and returns NULL if there was a
 * problem. content_load() is content_open() with only the first two options. */
struct content *content_open(const struct content_options *options, FILE *report);
struct content *content_load(const char *data_folder, const char *map_path, FILE *report);

void content_free(struct content *content);

/* Every file that was read, as UTF-8 text. It lives as long as the content. */
struct content_bundle content_bundle(const struct content *content);

/* Reads only the folder's scripts, for a reload. Any that can't be read fails the call. */
bool content_read_scripts(const char *data_folder, struct script **scripts, size_t *count,
                          FILE *report);
void content_free_scripts(struct script *scripts);

/* In any letter case. Each gives NULL for an unknown name. */
const struct scene_plan *content_find_scene(const struct content *content, const char *name);
const struct skill *content_find_skill(const struct content *content, const char *name);
const struct monster_type *content_find_monster(const struct content *content, const char *name);
const struct npc_type *content_find_npc(const struct content *content, const char *name);
const struct property *content_find_property(const struct content *content, const char *name);
const struct status *content_find_status(const struct content *content, const char *name);

/* That the maps place when a server starts, so without those of instanced scenes. */
uint32_t content_monster_count(const struct content *content);

/* What `scene_server --check` shows: as a table, and as JSON that the caller owns. */
void content_print_summary(const struct content *content, FILE *stream);
json_t *content_summary_json(const struct content *content);
