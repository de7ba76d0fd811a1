#include "skills.h"

#include <proto/heading.h>
#include <proto/point.h>

#include "broadcast.h"
#include "combat.h"
#include "cooldowns.h"
#include "effects.h"
#include "intents.h"

/* So that rounding never puts an aim at the very edge out of range. */
static const float range_slack_m = 0.001F;

static uint32_t id_of_skill(const struct world *world, const struct skill *skill)
{
    return (uint32_t)(skill - world->content->skills);
}

static bool is_in_range(const struct entity *caster, const struct skill *skill, struct vec2 point)
{
    return vec2_distance(caster->state.position, point) <= skill->range_m + range_slack_m;
}

/* ---- Landing ---- */

static struct vec2 circle_centre(const struct entity *caster)
{
    return caster->cast.is_aimed ? caster->cast.aim : caster->state.position;
}

static struct vec2 sector_direction(const struct entity *caster)
{
    return caster->cast.is_aimed ? caster->cast.aim : heading_direction(caster->state.heading);
}

/* The target may have died, left or run away during the wind-up. */
static void land_on_one(struct entity *caster, const struct skill *skill)
{
    struct entity *target = entity_find_living(caster->scene, caster->cast.target_id);
    if (target && is_in_range(caster, skill, target->state.position))
        effects_apply(caster, skill, (struct entity_list){&target, 1});
    else
        intent_refuse(caster, target ? REFUSED(OUT_OF_RANGE) : REFUSED(NO_SUCH_TARGET),
                      SL__INTENT__ACTION_CAST, id_of_skill(world_of(caster), skill));
}

static void land_on_circle(struct entity *caster, const struct skill *skill)
{
    effects_apply(caster, skill,
                  scene_find_in_circle(caster->scene, circle_centre(caster), skill->radius_m,
                                       AOI_ALL_CATEGORIES));
}

static void land_on_sector(struct entity *caster, const struct skill *skill)
{
    effects_apply(caster, skill,
                  scene_find_in_sector(caster->scene, caster->state.position,
                                       sector_direction(caster), skill->radius_m,
                                       skill->angle_deg));
}

/* ---- Aiming: each fills in the caster's cast, or refuses ---- */

static verdict aim_at_one(struct entity *caster, const struct skill *skill, struct aim aim)
{
    const struct entity *target = aim.target ? aim.target : caster;
    bool only_harms = effects_sides(skill) == ON_FOES;
    if (!aim.target && (aim.point || only_harms))
        return REFUSED(NO_SUCH_TARGET);
    if (!is_in_range(caster, skill, target->state.position))
        return REFUSED(OUT_OF_RANGE);
    if (only_harms && !combat_may_harm(caster, target))
        return REFUSED(PROTECTED_TARGET);
    caster->cast.target_id = target->state.id;
    return ACCEPTED;
}

static verdict aim_circle(struct entity *caster, const struct skill *skill, struct aim aim)
{
    if (!aim.point)
        return ACCEPTED;
    caster->cast.is_aimed = true;
    caster->cast.aim = *aim.point;
    return is_in_range(caster, skill, *aim.point) ? ACCEPTED : REFUSED(OUT_OF_RANGE);
}

static verdict aim_sector(struct entity *caster, const struct skill *skill, struct aim aim)
{
    (void)skill;
    if (!aim.point)
        return ACCEPTED;
    struct vec2 toward = vec2_subtract(*aim.point, caster->state.position);
    float length_m = vec2_length(toward);
    caster->cast.is_aimed = length_m > range_slack_m;
    if (caster->cast.is_aimed)
        caster->cast.aim = (struct vec2){toward.x / length_m, toward.y / length_m};
    return ACCEPTED;
}

static const struct shape {
    verdict (*aim)(struct entity *caster, const struct skill *skill, struct aim aim);
    void (*land)(struct entity *caster, const struct skill *skill);
} shapes[] = {
    [SKILL_SINGLE] = {aim_at_one, land_on_one},
    [SKILL_CIRCLE] = {aim_circle, land_on_circle},
    [SKILL_SECTOR] = {aim_sector, land_on_sector},
};

/* ---- Casting ---- */

static void land(struct entity *caster)
{
    shapes[caster->cast.skill->shape].land(caster, caster->cast.skill);
}

static void announce(const struct entity *caster, const struct skill *skill)
{
    struct vec2 aim = circle_centre(caster);
    if (skill->shape == SKILL_SECTOR)
        aim =
            vec2_add(caster->state.position, vec2_scale(sector_direction(caster), skill->radius_m));
    Sl__Point point = point_of_vec2(aim);

    Sl__Cast cast = SL__CAST__INIT;
    cast.caster_id = caster->state.id;
    cast.skill_id = id_of_skill(world_of(caster), skill);
    cast.target_id = caster->cast.target_id;
    cast.aim = skill->shape == SKILL_SINGLE ? NULL : &point;
    call_all(caster, DETAIL_NEAR, MESSAGE(CAST, cast, &cast));
}

verdict skill_cast(struct entity *caster, const struct skill *skill, struct aim aim)
{
    struct world *world = world_of(caster);
    if (timer_is_running(&caster->windup))
        return REFUSED(WINDING_UP);
    if (!cooldown_is_over(caster, skill))
        return REFUSED(ON_COOLDOWN);

    caster->cast = (struct cast){.skill = skill};
    if (aim.target) {
        caster->cast.target_id = aim.target->state.id;
        aim.point = &aim.target->state.position;
    }
    verdict aimed = shapes[skill->shape].aim(caster, skill, aim);
    if (aimed != ACCEPTED)
        return aimed;

    world->totals.casts++;
    cooldown_start(caster, skill);
    announce(caster, skill);
    if (skill->windup_ms == 0)
        land(caster);
    else
        timer_start(&world->after_moving, &caster->windup, tick_after_ms(world, skill->windup_ms),
                    land, caster);
    return ACCEPTED;
}
