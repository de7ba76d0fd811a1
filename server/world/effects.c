#include "effects.h"

#include <proto/heading.h>

#include "combat.h"
#include "monsters.h"
#include "movement.h"

static void hurt(struct entity *caster, const struct skill *skill, struct entity *target)
{
    combat_damage(caster, target, skill->damage);
}

static void heal(struct entity *caster, const struct skill *skill, struct entity *target)
{
    combat_heal(caster, target, skill->heal);
}

/* Away from the caster, or along its facing when they stand on one spot. */
static void shove(struct entity *caster, struct entity *target, float distance_m,
                  Sl__Displace__Cause cause)
{
    struct vec2 apart = vec2_subtract(target->state.position, caster->state.position);
    float apart_m = vec2_length(apart);
    struct vec2 direction = apart_m > 0 ? (struct vec2){apart.x / apart_m, apart.y / apart_m}
                                        : heading_direction(caster->state.heading);
    movement_shove(target, caster, vec2_scale(direction, distance_m), cause);
    monster_provoke(target, caster, 0);
}

static void pull(struct entity *caster, const struct skill *skill, struct entity *target)
{
    float distance_m = fminf(skill->pull_m, entity_distance_m(caster, target));
    shove(caster, target, -distance_m, SL__DISPLACE__CAUSE__PULL);
}

static void push(struct entity *caster, const struct skill *skill, struct entity *target)
{
    shove(caster, target, skill->push_m, SL__DISPLACE__CAUSE__PUSH);
}

/* For an effect that lasts: shows it now, and has `end` undo it later. */
static void begin_lasting(struct entity *entity, const struct skill *skill, struct timer *timer,
                          entity_action end)
{
    struct world *world = world_of(entity);
    timer_start(&world->before_moving, timer, tick_after_ms(world, skill->duration_ms), end,
                entity);
    entity_refresh_senses(entity);
}

static void land(struct entity *entity)
{
    entity->flight_view_m = 0;
    entity_refresh_senses(entity);
}

static void fly(struct entity *caster, const struct skill *skill, struct entity *target)
{
    target->flight_view_m = skill->view_m;
    begin_lasting(caster, skill, &caster->flight, land);
}

static void unmask(struct entity *entity)
{
    entity->disguise_look = 0;
    entity_refresh_senses(entity);
}

static void disguise(struct entity *caster, const struct skill *skill, struct entity *target)
{
    target->disguise_look = skill->look;
    begin_lasting(caster, skill, &caster->disguise, unmask);
}

void effects_end_lasting(struct entity *entity)
{
    timer_fire_early(&entity->flight);
    timer_fire_early(&entity->disguise);
}

/* A skill has each effect whose column, a float or a uint32_t, is not 0. They apply in this order,
 * and only to the living. */
static const struct effect {
    size_t column_offset;
    enum effect_side side;
    void (*apply)(struct entity *caster, const struct skill *skill, struct entity *target);
} effects[] = {
    {offsetof(struct skill, damage), ON_FOES, hurt},
    {offsetof(struct skill, pull_m), ON_FOES, pull},
    {offsetof(struct skill, push_m), ON_FOES, push},
    {offsetof(struct skill, heal), ON_FRIENDS, heal},
    {offsetof(struct skill, view_m), ON_CASTER, fly},
    {offsetof(struct skill, look), ON_CASTER, disguise},
};

static bool skill_has(const struct skill *skill, const struct effect *effect)
{
    uint32_t bits;
    memcpy(&bits, (const char *)skill + effect->column_offset, sizeof bits);
    return bits != 0;
}

unsigned effects_sides(const struct skill *skill)
{
    unsigned sides = 0;
    for (size_t i = 0; i < COUNT_OF(effects); i++)
        if (skill_has(skill, &effects[i]))
            sides |= effects[i].side;
    return sides;
}

static void apply_side(struct entity *caster, const struct skill *skill, struct entity *target,
                       enum effect_side side)
{
    for (size_t i = 0; i < COUNT_OF(effects) && entity_is_alive(target); i++)
        if (effects[i].side == side && skill_has(skill, &effects[i]))
            effects[i].apply(caster, skill, target);
}

void effects_apply(struct entity *caster, const struct skill *skill, struct entity_list targets)
{
    bool is_harmful = effects_sides(skill) & ON_FOES;
    bool helps_any_kind = skill->shape == SKILL_SINGLE && !is_harmful;
    for (size_t i = 0; i < targets.count; i++) {
        struct entity *target = targets.items[i];
        if (is_harmful && combat_may_harm(caster, target))
            apply_side(caster, skill, target, ON_FOES);
        else if (helps_any_kind || target->state.kind == caster->state.kind)
            apply_side(caster, skill, target, ON_FRIENDS);
    }
    apply_side(caster, skill, caster, ON_CASTER);
}
