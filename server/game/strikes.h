/* What a skill does to those whom it reaches: at once, from a projectile, or in an area's pulse. */
#pragma once

#include <game/types.h>

/* Whom a skill's columns apply to. */
enum side_bits {
    ON_FOES = 1 << SIDE_FOES,       /* the targets that the caster may harm */
    ON_FRIENDS = 1 << SIDE_FRIENDS, /* the targets that the skill does not harm */
    ON_CASTER = 1 << SIDE_CASTER,   /* once, whoever was hit */
};

unsigned skill_sides(const struct skill *skill);

static inline bool skill_is_harmful(const struct skill *skill)
{
    return skill_sides(skill) & ON_FOES;
}

struct strike {
    struct scene *scene;
    const struct skill *skill;
    struct actor caster; /* which may have gone */
    struct skill_area area;
    uint32_t target_id; /* that it was aimed at, for the notes; 0 for none */
};

/* Everyone in the area, in order of id. */
void strike_area(const struct strike *strike);

/* The area only says where the blow comes from. */
void strike_one(const struct strike *strike, struct entity *target);

void strike_caster(struct entity *caster, const struct skill *skill);

/* A note that the strike did not reach this one. It takes the reason over. */
void strike_explain_miss(const struct strike *strike, const struct entity *target, char *reason);
