/* Jumps within a scene and between scenes. Each ends a walk, and lands on the nearest free ground.
 */
#pragma once

#include <game/types.h>

/* With a NULL position, to one of the plan's spawns. One that is in a copy of the plan stays in
 * that copy. False when no instance could open. */
bool travel_to(struct entity *creature, const struct scene_plan *plan, const struct vec2 *position);

void travel_to_respawn(struct entity *player);
