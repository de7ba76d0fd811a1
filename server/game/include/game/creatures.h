/* What players, monsters and NPCs have in common, and how to find one. */
#pragma once

#include <game/types.h>

/* It is absent, with full health. `component_bytes` is the size of its kind's struct. */
struct entity *creature_create(struct scene *scene, enum kind kind, const char *name,
                               size_t component_bytes, uint32_t max_hp);
void creature_release(struct entity *creature);

/* The name that scripts know it by: its type's, or "player". */
const char *creature_type_name(const struct entity *creature);

struct skill_list creature_skills(const struct entity *creature);
bool creature_has_skill(const struct entity *creature, const struct skill *skill);

/* Copies the list. */
void creature_set_skills(struct entity *creature, const struct skill *const *skills, size_t count);
void creature_reset_skills(struct entity *creature);

/* 0 is in this tick, if it has not begun to move yet. */
void creature_think_after(struct entity *creature, uint32_t ticks);

struct actor actor_of(const struct entity *creature);

/* A player that has just respawned. */
bool creature_has_grace(const struct entity *creature);

/* ---- Each of these gives NULL when there is none ---- */

/* Alive, and in that scene. */
struct entity *creature_find_living(const struct scene *scene, uint32_t id);

/* A player in the world, or else a labelled entity, which may be absent. */
struct entity *creature_find_named(const struct game *game, const char *name);

/* In the world. */
struct entity *player_find(const struct game *game, uint32_t player_id);
struct entity *player_find_name(const struct game *game, struct bytes name);

/* Also one who left in this tick. */
struct entity *player_find_loaded(const struct game *game, uint32_t player_id);

/* Shortens a query's result to the living. */
struct entity_list keep_living(struct entity_list found);
