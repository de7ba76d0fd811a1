/* The designers' tables and maps, read and checked once, and immutable after that.
 * Everything here is plain data that lives until content_free(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <jansson.h>

#include <common/geometry.h>
#include <content/ground.h>

enum {
    MAX_VIEW_LEVELS = 3,
    MAX_CONTENT_NAME_BYTES = 64,
    MAX_GREETING_BYTES = 512,
    MAX_MONSTER_SKILLS = 32
};

enum skill_shape {
    SKILL_SINGLE,
    SKILL_CIRCLE,
    SKILL_SECTOR,
};

/* A row of skills.csv. Its id, on the wire too, is its place in `content.skills`. */
struct skill {
    const char *name;
    enum skill_shape shape;
    float range_m;   /* how far away the aim may be */
    float radius_m;  /* of a circle or sector */
    float angle_deg; /* a sector's full opening */
    uint32_t damage, heal;
    float pull_m, push_m;
    uint32_t windup_ms, cooldown_ms;
    float view_m;         /* a flight: the caster's farthest radius for a while; 0 for none */
    uint32_t look;        /* the caster's appearance for a while; 0 for no change */
    uint32_t duration_ms; /* of those two */
};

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
};

/* A row of npcs.csv. */
struct npc_type {
    const char *name;
    const char *greeting;
    uint32_t look;
    float speed_m_s;
};

/* A rectangle along the axes. A point has no size. */
struct area {
    struct vec2 lower, upper;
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

struct view_radii {
    float radii_m[MAX_VIEW_LEVELS]; /* nearest first */
    uint32_t level_count;
    float margin_m;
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
    uint64_t fingerprint; /* of what was loaded, whatever form the files had */
};

/* Writes every problem and warning to `report`, a line each, and returns NULL if there was a
 * problem. With a `map_path`, that map is the only scene. */
struct content *content_load(const char *data_folder, const char *map_path, FILE *report);
void content_free(struct content *content);

/* In any letter case. Each gives NULL for an unknown name. */
const struct scene_plan *content_find_scene(const struct content *content, const char *name);
const struct skill *content_find_skill(const struct content *content, const char *name);
const struct monster_type *content_find_monster(const struct content *content, const char *name);
const struct npc_type *content_find_npc(const struct content *content, const char *name);

/* What `scene_server --check` shows: as a table, and as JSON that the caller owns. */
void content_print_summary(const struct content *content, FILE *stream);
json_t *content_summary_json(const struct content *content);
