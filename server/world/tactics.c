#include "tactics.h"

#include <proto/heading.h>

#include "cooldowns.h"
#include "effects.h"
#include "monsters.h"
#include "movement.h"
#include "skills.h"

enum {
    RETRY_MS = 1000
};

/* How near a monster with no harmful skill comes. */
static const float unarmed_reach_m = 1;

/* A chase is planned again when the target has strayed by this share of the distance to it, because
 * every turn is sent to every observer. */
static const float stray_share = 0.25F;

static bool is_harmful(const struct skill *skill)
{
    return effects_sides(skill) & ON_FOES;
}

static bool surrounds_caster(const struct skill *skill)
{
    return skill->shape == SKILL_CIRCLE && skill->range_m == 0;
}

static float reach_m(const struct skill *skill)
{
    return skill->shape == SKILL_SECTOR || surrounds_caster(skill) ? skill->radius_m
                                                                   : skill->range_m;
}

static float shortest_reach_m(const struct monster_type *type)
{
    float shortest_m = INFINITY;
    for (size_t i = 0; i < type->skill_count; i++)
        if (is_harmful(type->skills[i]))
            shortest_m = fminf(shortest_m, reach_m(type->skills[i]));
    return isinf(shortest_m) ? unarmed_reach_m : shortest_m;
}

static bool is_useful(const struct entity *entity, const struct skill *skill, float distance_m)
{
    if (is_harmful(skill))
        return distance_m <= reach_m(skill);
    return skill->heal == 0 || entity->state.hp <= entity->state.max_hp / 2;
}

/* The first in its list that is ready and of use. */
static const struct skill *pick_skill(const struct entity *entity, float distance_m)
{
    const struct monster_type *type = &entity->monster->type;
    for (size_t i = 0; i < type->skill_count; i++)
        if (cooldown_is_over(entity, type->skills[i]) &&
            is_useful(entity, type->skills[i], distance_m))
            return type->skills[i];
    return NULL;
}

static void stand(struct entity *entity)
{
    entity->monster->retry_tick = 0;
    movement_stop(entity);
}

static void use_skill(struct entity *entity, const struct skill *skill, struct entity *target)
{
    bool is_aimed = is_harmful(skill) && !surrounds_caster(skill);
    stand(entity);
    movement_face(entity,
                  heading_of(vec2_subtract(target->state.position, entity->state.position)));
    skill_cast(entity, skill, (struct aim){.target = is_aimed ? target : NULL});
}

static void chase(struct entity *entity, struct vec2 goal, float distance_m)
{
    struct monster *monster = entity->monster;
    const struct world *world = world_of(entity);
    bool has_strayed = vec2_distance(monster->chase_goal, goal) >= distance_m * stray_share;
    bool may_retry = movement_is_standing(entity) && world->tick >= monster->retry_tick;
    if (!has_strayed && !may_retry)
        return;
    monster->retry_tick = tick_after_ms(world, RETRY_MS);
    monster->chase_goal = goal;
    movement_walk_to(entity, goal);
}

void tactics_engage(struct entity *entity, struct entity *target)
{
    if (timer_is_running(&entity->windup))
        return;
    float distance_m = entity_distance_m(entity, target);
    const struct skill *skill = pick_skill(entity, distance_m);
    if (skill)
        use_skill(entity, skill, target);
    if (distance_m <= shortest_reach_m(&entity->monster->type))
        stand(entity);
    else if (!timer_is_running(&entity->windup) && !(skill && is_harmful(skill)))
        chase(entity, target->state.position, distance_m);
}
