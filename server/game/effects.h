/* What projectiles and lingering areas have in common. Each is an entity, so the AOI brings it to
 * clients, latecomers included, and it carries its caster as a value, so it outlives that. */
#pragma once

#include "strikes.h"

enum {
    MAX_EFFECTS_PER_CASTER = 1024
};

bool effects_have_room(const struct entity *caster);

/* It enters the scene at the origin of the strike's area, facing along it. */
struct entity *effect_create(const struct strike *strike, enum kind kind);
void effect_release(struct entity *effect);

/* On its own area, and with what its caster has since become, if that is still there. */
struct strike effect_strike(struct entity *effect);
