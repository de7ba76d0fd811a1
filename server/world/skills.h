/* Casting: aim, range, cooldown and wind-up, and then finding the targets. */
#pragma once

#include "entity.h"

/* At most one is set. With neither: on or around the caster, or along its facing. */
struct aim {
    struct entity *target; /* alive, and in the caster's scene */
    const struct vec2 *point;
};

/* The caster is alive. With no wind-up, the skill has landed when this returns. */
verdict skill_cast(struct entity *caster, const struct skill *skill, struct aim aim);
