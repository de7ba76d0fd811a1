/* The plain data of sightline/client.h. Numbers are those of the protocol's schemas.
 *
 * Later versions add enum values, and add fields at the end of any struct that the library gives
 * out by pointer. sl_bytes, sl_point, sl_pose and sl_value never change. Text is UTF-8 that ends
 * in a NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SL_NOT_FOUND UINT32_MAX

struct sl_bytes {
    const uint8_t *data;
    size_t size;
};

/* Metres from the scene's top left corner. */
struct sl_point {
    float x, y;
};

/* Angles go from +x (0) toward +y (90). */
struct sl_pose {
    float x, y;
    float heading_deg, speed_m_s;
};

enum sl_feature {
    SL_FEATURE_SKILLS = 1, /* the player's own skills and cooldowns */
    SL_FEATURE_PREDICTION = 2,
};

enum sl_kind {
    SL_KIND_PLAYER = 1,
    SL_KIND_MONSTER,
    SL_KIND_NPC,
    SL_KIND_PROJECTILE,
    SL_KIND_AREA,
};

enum sl_scope {
    SL_SCOPE_NEAR,
    SL_SCOPE_SCENE,
    SL_SCOPE_WORLD,
    SL_SCOPE_PARTY,
    SL_SCOPE_GUILD,
    SL_SCOPE_FRIENDS,
    SL_SCOPE_WHISPER,
};

enum sl_social_action {
    SL_SOCIAL_INVITE,
    SL_SOCIAL_ACCEPT,
    SL_SOCIAL_LEAVE,
    SL_SOCIAL_FOUND,
};

enum sl_shape {
    SL_SHAPE_SINGLE,
    SL_SHAPE_CIRCLE,
    SL_SHAPE_SECTOR,
    SL_SHAPE_LINE,
};

enum sl_value_type {
    SL_VALUE_INT,
    SL_VALUE_FLOAT,
    SL_VALUE_BOOL,
    SL_VALUE_TEXT,
};

struct sl_value {
    uint32_t type;    /* an sl_value_type */
    double number;    /* an int, which a double holds exactly; a float; or 0 or 1 for a bool */
    const char *text; /* from the library, "" for the other types */
};

struct sl_welcome {
    uint32_t tick_hz;
    uint32_t features; /* those asked for that this server gives */
    uint32_t skill_count, property_count, status_count, scene_count;
    const char *sync_mode;
    float quantum_m;       /* positions at whole ticks are multiples of this */
    float tolerances_m[3]; /* how far off a position may be, at levels 1 to 3 */
    uint32_t budget_bytes_s, batch_ticks;
};

struct sl_skill {
    const char *name;
    uint32_t shape; /* an sl_shape */
    float range_m, radius_m, angle_deg, width_m, projectile_speed_m_s;
    uint32_t windup_ms, cooldown_ms, linger_ms, pulse_ms;
    uint32_t damage, heal;
    const char *status;   /* that it gives, or "" */
    const char *resource; /* the property that `cost` is taken from, or "" */
    double cost;
    bool needs_sight;

    /* These change during play. Without SL_FEATURE_SKILLS they stay true and 0. */
    bool is_own;
    uint32_t ready_tick;
};

struct sl_property {
    const char *name;
    struct sl_value default_value;
    uint32_t audience; /* the farthest level that knows it, or 0 for the owner alone */
    double max;        /* 0 for none */
    double regen_s;
};

struct sl_status {
    const char *name;
    uint32_t side; /* who is given it: 0 foes, 1 friends, 2 the caster */
    uint32_t duration_ms, pulse_ms, damage, heal, speed_percent;
    bool stun, stealth;
};

struct sl_active_status {
    uint32_t status_id;
    uint32_t end_tick; /* 0 for no set end */
};

struct sl_scene {
    const char *name;
    float width_m, height_m;
    uint32_t own_id; /* 0 for a spectator */
    uint32_t index;
    uint32_t instance; /* tells the copies of an instanced scene apart */
};

struct sl_view {
    uint32_t entity_id;
    uint32_t radius_count;
    float radii_m[3];
    float margin_m;
    uint32_t observer_count; /* who sees a spectator's focus */
    const uint32_t *observer_ids;
};

/* What a farther level doesn't tell keeps the value that it last had. */
struct sl_entity {
    uint32_t id;
    uint8_t kind;        /* an sl_kind */
    uint8_t level;       /* 1 is nearest, 3 farthest, and 4 what a spectator's focus doesn't see */
    uint32_t hp, max_hp; /* from level 1 */
    uint32_t look;       /* from level 2; a projectile's or an area's skill */
    const char *name;    /* from level 2, and NULL until then */
};

struct sl_stats {
    uint32_t tick;  /* of the last frame */
    bool is_behind; /* the server is holding something back */
    double rtt_ms;  /* smoothed; 0 until the first reply to a ping */
    uint64_t frames, digests_checked;
    uint64_t violations;     /* of the protocol; sl_client_error() gives the first */
    uint64_t acks;           /* of moves */
    uint64_t mispredictions; /* acknowledgements that moved the player by over 1 cm */
    uint32_t unacknowledged_moves;
};
