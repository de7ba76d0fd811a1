/* What a skill does when it lands. Each kind of effect is a function and a row in effects.c. */
#pragma once

#include "scene.h"

/* Whom an effect applies to. */
enum effect_side {
    ON_FOES = 1,    /* the targets that the caster may harm */
    ON_FRIENDS = 2, /* the targets that the skill does not harm */
    ON_CASTER = 4,  /* once, whoever was hit */
};

/* The sides of all the effects that the skill has, as bits. */
unsigned effects_sides(const struct skill *skill);

void effects_apply(struct entity *caster, const struct skill *skill, struct entity_list targets);

/* Ends its flight and its disguise now. */
void effects_end_lasting(struct entity *entity);
