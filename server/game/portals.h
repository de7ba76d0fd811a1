/* Portals take the living players who stand in one, or have just walked across one. */
#pragma once

#include <game/types.h>

/* It has just walked from there, perhaps right across a portal. */
void portals_note_stride(struct entity *player, struct vec2 from);

/* At the end of the tick. */
void portals_take(struct entity *player);

/* NULL for none. */
const struct portal *portal_at(const struct scene_plan *plan, struct vec2 point);
