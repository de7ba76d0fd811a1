/* What a mirror holds, shared by the files that apply frames and the one that answers questions. */
#pragma once

#include <common/map.h>
#include <mirror/mirror.h>
#include <proto/changes.h>

struct full_state {
    struct vec2 position;
    float heading_deg, speed_m_s;
};

struct known_entity {
    uint32_t key; /* its id */
    union {       /* Welcome.movement says which */
        struct motion motion;
        struct full_state full;
    };
    char *name;
    uint32_t look, hp, max_hp;
    uint8_t kind, level;
    bool has_motion, has_health;
};

struct mirror {
    struct mirror_listener listener;

    /* A hash map whose array is the protocol's table: both fill a hole with the last entry. */
    struct known_entity *entities;
    uint32_t *leaving_ids;
    uint32_t tick;
    bool behind;

    Sl__Welcome *welcome;
    Sl__Scene *scene;
    Sl__View *view;
    Sl__Bye *bye;

    uint64_t violation_count;
    char *first_violation;
};

/* Counts a broken promise, and returns false. */
bool violate(struct mirror *mirror, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* NULL for one that is not in the table. */
struct known_entity *find_known(const struct mirror *mirror, uint32_t id);

void forget_entity(struct mirror *mirror, uint32_t id);

/* False when the rest of the changes cannot be trusted. */
bool apply_section(struct mirror *mirror, struct bit_reader *reader, enum change_section section);

static inline bool gets_full_states(const struct mirror *mirror)
{
    return mirror->welcome->movement == SL__MOVEMENT__MOVEMENT_FULL_IN_VIEW ||
           mirror->welcome->movement == SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE;
}

static inline struct motion_context context_at(const struct mirror *mirror, uint8_t level,
                                               uint32_t tick)
{
    return (struct motion_context){
        .tick = tick,
        .extrapolates = mirror->welcome->movement == SL__MOVEMENT__MOVEMENT_EXTRAPOLATED,
        .turn_step = (int32_t)mirror->welcome->turn_steps[track_of_level(level)],
    };
}

static inline bool shows_appearance(const struct mirror *mirror, uint8_t level)
{
    return level <= LEVEL_MIDDLE || mirror->scene->own_id == 0;
}
