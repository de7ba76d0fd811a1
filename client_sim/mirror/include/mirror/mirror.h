/* What one client knows of the world: the client library, which decodes and checks every promise of
 * the protocol, in the types that the simulator and the tests use. It does no I/O. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/geometry.h>
#include <proto/arena.h>
#include <proto/sync.pb-c.h>
#include <sightline/client.h>

struct mirror;

/* An entity as of some tick. `name` lasts until the next frame. */
struct mirrored_entity {
    uint32_t id;
    Sl__EntityKind kind;
    uint8_t level; /* 1 for the client's own; 4 for what a spectator's focus doesn't see */
    struct vec2 position;
    float heading_deg, speed_m_s;
    const char *name; /* with `look`, from level 2 or for a spectator; else NULL */
    uint32_t look;
    uint32_t hp, max_hp; /* at level 1 */
};

/* Any of these may be NULL. They are called in the frame's order, and may read the mirror. The
 * client's own entity neither enters nor leaves. */
struct mirror_listener {
    void *context;
    void (*entered)(void *context, uint32_t id);
    void (*left)(void *context, uint32_t id);
    void (*message)(void *context, const Sl__Message *message);
    void (*event)(void *context, const struct sl_event *event); /* all, as the library gives them */
    bool own_entity_only; /* it cares for no other, so none is decoded */
};

struct mirror *mirror_create(const struct mirror_listener *listener);
void mirror_destroy(struct mirror *mirror);

/* For what this header lacks, such as cooldowns and prediction. */
struct sl_client *mirror_library(const struct mirror *mirror);

/* Takes any piece of the server's stream. Mirrors on one thread can share the arena. */
void mirror_receive(struct mirror *mirror, struct bytes stream, double now_ms, struct arena *arena);

/* Takes one frame, without its length. */
void mirror_apply(struct mirror *mirror, struct bytes frame, struct arena *arena);

uint64_t mirror_violation_count(const struct mirror *mirror);

/* Each is NULL until there is one. */
const char *mirror_first_violation(const struct mirror *mirror);
const Sl__Welcome *mirror_welcome(const struct mirror *mirror);
const Sl__View *mirror_view(const struct mirror *mirror); /* lasts until the next frame */
const Sl__Bye *mirror_bye(const struct mirror *mirror);

struct mirrored_scene {
    const char *name; /* NULL before the first */
    float width_m, height_m;
    uint32_t own_id; /* 0 for a spectator */
};

struct mirrored_scene mirror_scene(const struct mirror *mirror);

/* Of the last frame. The server may be further on: it sends nothing when it has nothing to say. */
uint32_t mirror_tick(const struct mirror *mirror);

/* The last frame said that the budget or an overload held something back. */
bool mirror_is_behind(const struct mirror *mirror);

/* How far off a position at this level may be, unless the mirror is behind. */
float mirror_tolerance_m(const struct mirror *mirror, uint8_t level);

/* Each extrapolates to `tick`. The client's own entity is among them. */
size_t mirror_entity_count(const struct mirror *mirror);
struct mirrored_entity mirror_entity_at(const struct mirror *mirror, size_t position,
                                        uint32_t tick);
bool mirror_find(const struct mirror *mirror, uint32_t id, uint32_t tick,
                 struct mirrored_entity *entity);

/* NULL when this client may not know it, or there is no such entity or property. */
const struct sl_value *mirror_property(const struct mirror *mirror, uint32_t id, const char *name);

/* Statuses are known at level 1. */
bool mirror_has_status(const struct mirror *mirror, uint32_t id, const char *name);
