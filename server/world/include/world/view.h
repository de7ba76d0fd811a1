/* The world as sync and the control channel read it, after a tick's AOI update.
 * Every pointer here lasts until the next tick starts. */
#pragma once

#include <content/content.h>
#include <game/notes.h>
#include <game/replicated.h>
#include <proto/framing.h>
#include <proto/game.pb-c.h>
#include <sim/entity_state.h>
#include <sim/logged_message.h>

struct world;

/* The first tick is 1. */
uint32_t world_tick(const struct world *world);

const struct content *world_content(const struct world *world);

/* ---- Scenes ----
 * A plan that is not instanced is always open, at the index that it has in the content. Instances
 * come after those. One that closes has no player in it: its entities are `removed` in its last
 * tick, and in the next its index is closed or another's. */

#define NO_SCENE UINT32_MAX

struct scene_view {
    const struct scene_plan *plan; /* NULL, with all else empty, at an index that is closed */
    uint32_t plan_index;
    uint32_t generation; /* tells this scene from others that had the index; never 0 */
    uint32_t player_count;
    uint32_t owner_party_id, owner_player_id; /* of an instance; the party comes first */

    const struct aoi_world *aoi; /* its events are this tick's */
    struct slot_list entities;   /* all but the removed */
    struct slot_list changed;    /* added, removed or changed in any way this tick; each once */
};

/* Every scene's index is below this, which never falls. */
uint32_t world_scene_limit(const struct world *world);
struct scene_view world_scene(const struct world *world, size_t scene_index);

/* The plan's scene, or its oldest instance, or NO_SCENE. */
uint32_t world_scene_of_plan(const struct world *world, size_t plan_index);

/* The plan of the instance that this player logged out in, or NULL once that has closed. */
const struct scene_plan *world_instance_left_by(const struct world *world, uint32_t player_id);

/* ---- Entities ---- */

/* Every slot is below this, which never falls. */
uint32_t world_slot_limit(const struct world *world);
const struct entity_state *world_entity(const struct world *world, uint32_t slot);

/* A bit for each slot: it changed in this tick, and by more than a steady stride. */
const uint64_t *world_notable_slots(const struct world *world);

/* Each gives NULL for one who is not in the world. A name may also be a spawn's label. */
const struct entity_state *world_find_player(const struct world *world, uint32_t player_id);
const struct entity_state *world_find_id(const struct world *world, uint32_t id);
const struct entity_state *world_find_name(const struct world *world, const char *name);

/* False when the target hides from this watcher, wherever the two stand. The AOI already knows. */
bool world_may_see(const struct world *world, uint32_t watcher_slot, uint32_t target_slot);

/* Its value or the default. */
union property_value world_property(const struct world *world, uint32_t slot, size_t index);

/* As messages carry it. It borrows the text. */
Sl__Value world_wire_value(enum property_type type, union property_value value);

/* These are empty for an entity that is `removed`. */
const struct active_status *world_statuses(const struct world *world, uint32_t slot, size_t *count);
const struct cooldown *world_cooldowns(const struct world *world, uint32_t slot, size_t *count);
struct skill_list world_skills(const struct world *world, uint32_t slot);

/* NULL unless it is a projectile or an area. Those have no name or health, and their `look` is the
 * id of their skill. An area stands at the origin of its shape, and faces along it. */
const struct effect_state *world_effect(const struct world *world, uint32_t slot);

/* ---- What happened ---- */

/* In the order in which they happened. */
const struct world_message *world_messages(const struct world *world, size_t *count);

/* None unless world_keep_notes() has asked for them. */
const struct note *world_notes(const struct world *world, size_t *count);
