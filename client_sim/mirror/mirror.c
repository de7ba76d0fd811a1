/* A mirror's life, and the questions that it answers. */
#include "state.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include <proto/heading.h>

struct mirror *mirror_create(const struct mirror_listener *listener)
{
    struct mirror *mirror = allocate_zeroed(1, sizeof *mirror);
    if (listener)
        mirror->listener = *listener;
    return mirror;
}

void mirror_destroy(struct mirror *mirror)
{
    if (!mirror)
        return;
    for (size_t i = 0; i < hmlenu(mirror->entities); i++)
        free(mirror->entities[i].name);
    hmfree(mirror->entities);
    arrfree(mirror->leaving_ids);
    sl__welcome__free_unpacked(mirror->welcome, NULL);
    sl__scene__free_unpacked(mirror->scene, NULL);
    sl__view__free_unpacked(mirror->view, NULL);
    sl__bye__free_unpacked(mirror->bye, NULL);
    free(mirror->first_violation);
    free(mirror);
}

bool violate(struct mirror *mirror, const char *format, ...)
{
    if (mirror->violation_count++)
        return false;
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mirror->first_violation = format_text("tick %u: %s", mirror->tick, text);
    return false;
}

struct known_entity *find_known(const struct mirror *mirror, uint32_t id)
{
    struct known_entity *entities = mirror->entities;
    return entities ? hmgetp_null(entities, id) : NULL;
}

void forget_entity(struct mirror *mirror, uint32_t id)
{
    if (mirror->listener.left && id != mirror->scene->own_id)
        mirror->listener.left(mirror->listener.context, id);
    free(find_known(mirror, id)->name);
    (void)hmdel(mirror->entities, id);
}

uint64_t mirror_violation_count(const struct mirror *mirror)
{
    return mirror->violation_count;
}

const char *mirror_first_violation(const struct mirror *mirror)
{
    return mirror->first_violation;
}

const Sl__Welcome *mirror_welcome(const struct mirror *mirror)
{
    return mirror->welcome;
}

const Sl__View *mirror_view(const struct mirror *mirror)
{
    return mirror->view;
}

const Sl__Bye *mirror_bye(const struct mirror *mirror)
{
    return mirror->bye;
}

struct mirrored_scene mirror_scene(const struct mirror *mirror)
{
    const Sl__Scene *scene = mirror->scene;
    if (!scene)
        return (struct mirrored_scene){0};
    return (struct mirrored_scene){scene->name, scene->width_m, scene->height_m, scene->own_id};
}

uint32_t mirror_tick(const struct mirror *mirror)
{
    return mirror->tick;
}

bool mirror_is_behind(const struct mirror *mirror)
{
    return mirror->behind;
}

float mirror_tolerance_m(const struct mirror *mirror, uint8_t level)
{
    assert(level != LEVEL_UNSEEN);
    return mirror->welcome ? mirror->welcome->tolerances_m[track_of_level(level)] : 0;
}

static struct full_state extrapolate(const struct mirror *mirror, const struct known_entity *known,
                                     uint32_t tick)
{
    const struct motion *motion = &known->motion;
    struct motion_context context = context_at(mirror, known->level, tick);
    float quantum_m = mirror->welcome->quantum_m;
    float tick_m = (float)motion->speed / MOTION_SPEED_SCALE * quantum_m;
    return (struct full_state){
        .position = quanta_in_metres(motion_expected(motion, &context), quantum_m),
        .heading_deg = heading_to_degrees(motion_facing(motion)),
        .speed_m_s = motion_is_at_rest(motion, tick) ? 0 : tick_m * (float)mirror->welcome->tick_hz,
    };
}

static struct mirrored_entity describe(const struct mirror *mirror,
                                       const struct known_entity *known, uint32_t tick)
{
    struct full_state state =
        gets_full_states(mirror) ? known->full : extrapolate(mirror, known, tick);
    struct mirrored_entity entity = {
        .id = known->key,
        .kind = (Sl__EntityKind)known->kind,
        .level = known->level,
        .position = state.position,
        .heading_deg = state.heading_deg,
        .speed_m_s = state.speed_m_s,
    };
    if (shows_appearance(mirror, known->level)) {
        entity.name = known->name;
        entity.look = known->look;
    }
    if (known->level == LEVEL_NEAR) {
        entity.hp = known->hp;
        entity.max_hp = known->max_hp;
    }
    return entity;
}

size_t mirror_entity_count(const struct mirror *mirror)
{
    return hmlenu(mirror->entities);
}

struct mirrored_entity mirror_entity_at(const struct mirror *mirror, size_t position, uint32_t tick)
{
    assert(position < hmlenu(mirror->entities));
    return describe(mirror, &mirror->entities[position], tick);
}

bool mirror_find(const struct mirror *mirror, uint32_t id, uint32_t tick,
                 struct mirrored_entity *entity)
{
    const struct known_entity *known = find_known(mirror, id);
    if (known)
        *entity = describe(mirror, known, tick);
    return known != NULL;
}
