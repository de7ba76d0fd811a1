/* Casting: aiming, paying, the wind-up and the landing. Players and monsters share all of it. */
#pragma once

#include <game/types.h>

/* A target, or a point, or neither. */
struct aim {
    const struct entity *target; /* alive, and in the caster's scene */
    const struct vec2 *point;
};

/* The caster is alive. Whether the skill is one of its own is for the caller to ask. */
enum refusal skill_cast(struct entity *caster, const struct skill *skill, struct aim aim);

bool skill_is_affordable(const struct entity *caster, const struct skill *skill);

/* At the end of the wind-up. */
void skill_land(struct entity *caster);
