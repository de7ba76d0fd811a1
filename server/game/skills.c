#include <game/skills.h>

#include <nav/walls.h>
#include <proto/heading.h>

#include <game/chat.h>
#include <game/combat.h>
#include <game/cooldowns.h>
#include <game/creatures.h>
#include <game/shapes.h>

#include "announce.h"
#include "areas.h"
#include "effects.h"
#include "explain.h"
#include "projectiles.h"

/* So that rounding never puts an aim at the very edge out of range. */
static const float range_slack_m = 0.001F;

static bool is_directed(const struct skill *skill)
{
    return skill->shape == SKILL_SECTOR || skill->shape == SKILL_LINE;
}

static enum refusal check_sight(const struct entity *caster, const struct skill *skill,
                                struct vec2 point)
{
    bool is_hidden = skill->needs_sight &&
                     !walls_allow_line(ground_under(caster), caster->state.position, point);
    return is_hidden ? REFUSED_OUT_OF_SIGHT : ACCEPTED;
}

static enum refusal check_reach(const struct entity *caster, const struct skill *skill,
                                struct vec2 point)
{
    float distance_m = vec2_distance(caster->state.position, point);
    if (distance_m <= skill->range_m + range_slack_m)
        return check_sight(caster, skill, point);
    EXPLAIN(NOTE_MISS, caster, NULL, "%s's %s falls %.2f m short: its aim is %.2f m away",
            caster->state.name, skill->name, distance_m - skill->range_m, distance_m);
    return REFUSED_OUT_OF_RANGE;
}

/* ---- Landing ---- */

/* As the caster now stands and faces. */
static struct skill_area area_of_cast(const struct entity *caster)
{
    const struct cast *cast = &creature_of(caster)->cast;
    const struct skill *skill = cast->skill;
    struct skill_area area = {
        skill->shape,    caster->state.position, heading_direction(movement_facing(caster)),
        skill->radius_m, skill->angle_deg,       skill->width_m};
    if (cast->is_aimed && is_directed(skill))
        area.direction = cast->aim;
    else if (cast->is_aimed)
        area.origin = cast->aim;
    return area;
}

static void point_at(struct skill_area *area, struct vec2 point)
{
    struct vec2 toward = vec2_subtract(point, area->origin);
    area->radius_m = vec2_length(toward);
    if (area->radius_m > range_slack_m)
        area->direction = vec2_scale(toward, 1 / area->radius_m);
}

/* The target may have died, left, hidden or run away during the wind-up. */
static enum refusal land_on_one(struct entity *caster, struct strike *strike)
{
    struct entity *target =
        creature_find_living(caster->scene, creature_of(caster)->cast.target_id);
    if (!target || !hiding_allows_sight(sim_of(caster), caster->state.slot, target->state.slot))
        return REFUSED_NO_SUCH_TARGET;
    enum refusal refusal = check_reach(caster, strike->skill, target->state.position);
    if (refusal != ACCEPTED)
        return refusal;
    point_at(&strike->area, target->state.position);
    if (skill_flies(strike->skill) && target != caster)
        projectile_launch(strike, caster->state.position, target->state.id);
    else
        strike_one(strike, target);
    return ACCEPTED;
}

static enum refusal land_on_area(const struct entity *caster, const struct strike *strike)
{
    if (skill_flies(strike->skill)) {
        projectile_launch(strike, caster->state.position, 0);
    } else {
        strike_area(strike);
        area_leave_behind(strike);
    }
    return ACCEPTED;
}

void skill_land(struct entity *caster)
{
    const struct skill *skill = creature_of(caster)->cast.skill;
    struct strike strike = {caster->scene, skill, actor_of(caster), area_of_cast(caster),
                            creature_of(caster)->cast.target_id};
    enum refusal refusal =
        skill->shape == SKILL_SINGLE ? land_on_one(caster, &strike) : land_on_area(caster, &strike);
    uint32_t skill_id = (uint32_t)(skill - game_of(caster)->content->skills);
    if (refusal == ACCEPTED)
        strike_caster(caster, skill);
    else
        chat_refuse(caster, (struct refused_intent){
                                .cause = refusal, .action = ACTION_CAST, .skill_id = skill_id});
}

/* ---- Aiming: each fills in the cast, or refuses ---- */

static enum refusal aim_at_one(const struct entity *caster, struct cast *cast, struct aim aim)
{
    const struct entity *target = aim.target ? aim.target : caster;
    bool only_harms = skill_sides(cast->skill) == ON_FOES;
    if (!aim.target && (aim.point || only_harms))
        return REFUSED_NO_SUCH_TARGET;
    enum refusal refusal = check_reach(caster, cast->skill, target->state.position);
    if (refusal != ACCEPTED)
        return refusal;
    const char *protection = only_harms ? combat_protection(actor_of(caster), target) : NULL;
    if (protection) {
        EXPLAIN(NOTE_MISS, caster, target, "%s may not harm %s: %s", caster->state.name,
                target->state.name, protection);
        return REFUSED_PROTECTED_TARGET;
    }
    cast->target_id = target->state.id;
    return ACCEPTED;
}

static enum refusal aim_at_point(const struct entity *caster, struct cast *cast, struct aim aim)
{
    if (!aim.point)
        return ACCEPTED;
    cast->is_aimed = true;
    cast->aim = *aim.point;
    return check_reach(caster, cast->skill, *aim.point);
}

/* A wall beyond the skill's own length is not in its way. */
static enum refusal aim_along(const struct entity *caster, struct cast *cast, struct aim aim)
{
    if (!aim.point)
        return ACCEPTED;
    struct vec2 from = caster->state.position, toward = vec2_subtract(*aim.point, from);
    float length_m = vec2_length(toward), radius_m = cast->skill->radius_m;
    cast->is_aimed = length_m > range_slack_m;
    if (cast->is_aimed)
        cast->aim = (struct vec2){toward.x / length_m, toward.y / length_m};
    return check_sight(caster, cast->skill,
                       length_m > radius_m ? vec2_add(from, vec2_scale(cast->aim, radius_m))
                                           : *aim.point);
}

static enum refusal take_aim(const struct entity *caster, struct cast *cast, struct aim aim)
{
    if (aim.target) {
        if (!hiding_allows_sight(sim_of(caster), caster->state.slot, aim.target->state.slot))
            return REFUSED_NO_SUCH_TARGET;
        cast->target_id = aim.target->state.id;
        aim.point = &aim.target->state.position;
    }
    if (cast->skill->shape == SKILL_SINGLE)
        return aim_at_one(caster, cast, aim);
    return is_directed(cast->skill) ? aim_along(caster, cast, aim)
                                    : aim_at_point(caster, cast, aim);
}

/* ---- Casting ---- */

static uint32_t resource_index(const struct entity *caster, const struct skill *skill)
{
    return (uint32_t)(skill->resource - game_of(caster)->content->properties);
}

bool skill_is_affordable(const struct entity *caster, const struct skill *skill)
{
    return !skill->resource ||
           property_get_number(caster, resource_index(caster, skill)) >= skill->cost;
}

static void pay(struct entity *caster, const struct skill *skill)
{
    if (!skill->resource)
        return;
    uint32_t index = resource_index(caster, skill);
    property_set_number(caster, index, property_get_number(caster, index) - skill->cost);
}

static enum refusal check_ready(const struct entity *caster, const struct skill *skill)
{
    if (creature_of(caster)->is_stunned)
        return REFUSED_STUNNED;
    if (timer_is_running(&creature_of(caster)->windup))
        return REFUSED_WINDING_UP;
    if (!cooldown_is_over(caster, skill))
        return REFUSED_ON_COOLDOWN;
    if (!skill_is_affordable(caster, skill))
        return REFUSED_NOT_ENOUGH;
    bool makes_effect = skill_flies(skill) || skill->linger_ms > 0;
    return makes_effect && !effects_have_room(caster) ? REFUSED_NO_ROOM : ACCEPTED;
}

static void announce(const struct entity *caster, const struct skill *skill)
{
    struct skill_area area = area_of_cast(caster);
    struct vec2 aim = is_directed(skill) ? shape_tip(area) : area.origin;
    announce_cast(caster, skill->shape == SKILL_SINGLE ? NULL : &aim);
    if (skill->windup_ms > 0)
        EXPLAIN(NOTE_EVENT, caster, NULL, "%s winds up %s for %u ms", caster->state.name,
                skill->name, skill->windup_ms);
}

enum refusal skill_cast(struct entity *caster, const struct skill *skill, struct aim aim)
{
    struct creature *own = creature_of(caster);
    struct cast cast = {.skill = skill};
    enum refusal refusal = check_ready(caster, skill);
    if (refusal == ACCEPTED)
        refusal = take_aim(caster, &cast, aim);
    if (refusal != ACCEPTED)
        return refusal;

    own->cast = cast;
    game_of(caster)->totals.casts++;
    if (is_player(caster))
        player_of(caster)->grace_end_tick = 0;
    pay(caster, skill);
    cooldown_start(caster, skill);
    announce(caster, skill);
    if (skill->windup_ms == 0)
        skill_land(caster);
    else
        timer_start(&own->windup, caster, TIMER_WINDUP, AFTER_MOVING,
                    tick_after_ms(sim_of(caster), skill->windup_ms));
    return ACCEPTED;
}
