#include "tactics.h"

#include <nav/walls.h>
#include <proto/heading.h>

#include <game/cooldowns.h>
#include <game/creatures.h>
#include <game/skills.h>
#include <game/statuses.h>

#include "explain.h"
#include "projectiles.h"

enum {
    RETRY_MS = 1000
};

/* How near a monster with no harmful skill comes. */
static const float unarmed_reach_m = 1;

/* A chase is planned again when the target has strayed by this share of the distance to it, because
 * every turn is sent to every observer. */
static const float stray_share = 0.25F;

/* ---- Reach ---- */

static bool surrounds_caster(const struct skill *skill)
{
    return skill->shape == SKILL_CIRCLE && skill->range_m == 0;
}

static bool lands_on_ground(const struct skill *skill)
{
    return skill->shape == SKILL_CIRCLE && skill->range_m > 0;
}

static float reach_m(const struct skill *skill)
{
    return skill->shape == SKILL_SINGLE || lands_on_ground(skill) ? skill->range_m
                                                                  : skill->radius_m;
}

/* A skill with a reach, and with no effect in its columns, is there for a script's handler. */
static bool is_attack(const struct entity *monster, const struct skill *skill)
{
    unsigned sides = skill_sides(skill);
    bool has_handlers = game_of(monster)->wanted_events & (1U << EVENT_HIT | 1U << EVENT_LAND);
    return sides & ON_FOES || (sides == 0 && has_handlers && reach_m(skill) > 0);
}

static bool reaches(const struct ground *ground, const struct skill *skill, struct vec2 from,
                    struct vec2 to)
{
    bool needs_line = skill->needs_sight || skill_flies(skill);
    return vec2_distance(from, to) <= reach_m(skill) &&
           (!needs_line || walls_allow_line(ground, from, to));
}

/* If it walks straight on. It strides in this tick too, since monsters think before moving. */
static struct vec2 position_after(const struct entity *target, uint32_t ticks)
{
    float seconds = (float)(ticks + 1) / (float)sim_of(target)->options.tick_hz;
    struct vec2 from = target->state.position, way = vec2_scale(movement_velocity(target), seconds);
    struct vec2 to = vec2_add(from, way);
    if (target->state.has_destination &&
        vec2_distance(from, target->state.destination) < vec2_length(way))
        to = target->state.destination;
    return walls_stop_line(ground_under(target), from, to);
}

/* The target's position, or for a circle that it would walk out of, where it will then be. */
static struct vec2 aim_point(const struct entity *monster, const struct skill *skill,
                             const struct entity *target)
{
    struct vec2 now = target->state.position;
    if (!game_of(monster)->rules.monsters_lead_targets || !lands_on_ground(skill) ||
        target->state.speed_m_s == 0)
        return now;
    float delay_ms = (float)skill->windup_ms;
    if (skill_flies(skill))
        delay_ms += 1000 * entity_distance_m(monster, target) / skill->projectile_speed_m_s;
    if (delay_ms == 0)
        return now;
    uint32_t ticks = ticks_from_ms(sim_of(monster), (uint32_t)fminf(delay_ms, INT16_MAX));
    struct vec2 then = position_after(target, ticks);
    return vec2_distance(now, then) > skill->radius_m ? then : now;
}

/* Right beside its target it can get no nearer, and so throws as far ahead as it can. */
static struct vec2 reachable_aim(const struct entity *monster, const struct skill *skill,
                                 const struct entity *target)
{
    struct vec2 from = monster->state.position, aim = aim_point(monster, skill, target);
    float aim_m = vec2_distance(from, aim);
    float target_m = entity_distance_m(monster, target);
    if (aim_m <= reach_m(skill) || target_m > fminf(unarmed_reach_m, reach_m(skill)))
        return aim;
    const float within_range = 0.99F;
    return vec2_add(from,
                    vec2_scale(vec2_subtract(aim, from), within_range * reach_m(skill) / aim_m));
}

static bool is_in_reach(const struct entity *monster, const struct skill *skill,
                        const struct entity *target)
{
    return reaches(ground_under(monster), skill, monster->state.position,
                   reachable_aim(monster, skill, target));
}

/* It comes on until all of its harmful skills reach. */
static bool is_near_enough(const struct entity *monster, const struct entity *target)
{
    struct skill_list list = creature_skills(monster);
    bool is_armed = false;
    for (size_t i = 0; i < list.count; i++) {
        if (!is_attack(monster, list.skills[i]))
            continue;
        if (!is_in_reach(monster, list.skills[i], target))
            return false;
        is_armed = true;
    }
    return is_armed || entity_distance_m(monster, target) <= unarmed_reach_m;
}

bool tactics_has_way_to(const struct entity *monster, const struct entity *enemy)
{
    const struct nav_map *nav = monster->scene->template->nav;
    struct vec2 from = monster->state.position, goal = enemy->state.position;
    if (nav_map_connects(nav, from, goal))
        return true;
    struct vec2 nearest = nav_map_nearest_reachable(nav, from, goal);
    struct skill_list list = creature_skills(monster);
    for (size_t i = 0; i < list.count; i++)
        if (is_attack(monster, list.skills[i]) &&
            (reaches(ground_under(monster), list.skills[i], from, goal) ||
             reaches(ground_under(monster), list.skills[i], nearest, goal)))
            return true;
    return false;
}

/* ---- Skills ---- */

/* Why it does not use the skill now, or NULL when it would. */
static const char *objection(const struct entity *monster, const struct skill *skill,
                             const struct entity *target)
{
    if (!cooldown_is_over(monster, skill))
        return "is on cooldown";
    if (!skill_is_affordable(monster, skill))
        return "costs too much";
    if (is_attack(monster, skill))
        return is_in_reach(monster, skill, target) ? NULL : "does not reach";
    if (skill->heal > 0)
        return monster->state.hp > monster->state.max_hp / 2 ? "waits for half health" : NULL;
    return skill->status && status_find(monster, skill->status) ? "is still in effect" : NULL;
}

static void explain_choice(const struct entity *monster, const struct entity *target, size_t chosen)
{
    struct skill_list list = creature_skills(monster);
    char *text = format_text("%s uses %s, with %s %.1f m away", monster->state.name,
                             list.skills[chosen]->name, target->state.name,
                             entity_distance_m(monster, target));
    for (size_t i = 0; i < chosen; i++) {
        char *longer = format_text("%s; %s %s", text, list.skills[i]->name,
                                   objection(monster, list.skills[i], target));
        free(text);
        text = longer;
    }
    note_about(NOTE_DECISION, monster, target, text);
}

/* The first in its list that is ready and of use. */
static const struct skill *pick_skill(const struct entity *monster, const struct entity *target)
{
    struct skill_list list = creature_skills(monster);
    for (size_t i = 0; i < list.count; i++) {
        if (objection(monster, list.skills[i], target))
            continue;
        if (game_of(monster)->keeps_notes)
            explain_choice(monster, target, i);
        return list.skills[i];
    }
    return NULL;
}

static void stand(struct entity *monster)
{
    monster_of(monster)->retry_tick = 0;
    movement_stop(monster);
}

static void use_skill(struct entity *monster, const struct skill *skill, struct entity *target)
{
    struct vec2 at = target->state.position, point = reachable_aim(monster, skill, target);
    struct aim aim = {0};
    if (is_attack(monster, skill) && !surrounds_caster(skill))
        aim = point.x == at.x && point.y == at.y ? (struct aim){.target = target}
                                                 : (struct aim){.point = &point};
    stand(monster);
    movement_face(monster, heading_of(vec2_subtract(at, monster->state.position)));
    skill_cast(monster, skill, aim);
}

/* ---- Walking ---- */

static void chase(struct entity *monster, struct vec2 goal, float distance_m)
{
    struct monster *own = monster_of(monster);
    const struct sim *sim = sim_of(monster);
    bool has_strayed = vec2_distance(own->chase_goal, goal) >= distance_m * stray_share;
    bool may_retry = movement_is_standing(monster) && sim->tick >= own->retry_tick;
    if (!has_strayed && !may_retry)
        return;
    own->retry_tick = tick_after_ms(sim, RETRY_MS);
    own->chase_goal = goal;
    movement_walk_to(monster, goal);
}

/* During a wind-up, it goes where its blow will reach a slower target that is walking on. */
static void keep_in_reach(struct entity *monster, const struct entity *target)
{
    const struct creature *own = creature_of(monster);
    const struct skill *skill = own->cast.skill;
    if (!is_attack(monster, skill) || lands_on_ground(skill) ||
        (own->cast.target_id && own->cast.target_id != target->state.id))
        return;
    struct vec2 then = position_after(target, own->windup.due_tick - sim_of(monster)->tick);
    struct vec2 toward = vec2_subtract(then, monster->state.position);
    float then_m = vec2_length(toward), speed_m_s = target->state.speed_m_s;
    if (then_m <= reach_m(skill) / 2 || (speed_m_s == 0 && then_m <= reach_m(skill))) {
        stand(monster);
    } else if (speed_m_s > 0 && speed_m_s < monster->state.walk_speed_m_s &&
               (then_m > reach_m(skill) || !movement_is_standing(monster))) {
        struct vec2 direction = own->cast.is_aimed ? own->cast.aim : vec2_scale(toward, 1 / then_m);
        chase(monster, vec2_subtract(then, vec2_scale(direction, reach_m(skill) / 2)),
              reach_m(skill));
    }
}

void tactics_engage(struct entity *monster, struct entity *target)
{
    const struct timer *windup = &creature_of(monster)->windup;
    if (creature_of(monster)->is_stunned)
        return;
    if (!timer_is_running(windup)) {
        float distance_m = entity_distance_m(monster, target);
        bool is_near = is_near_enough(monster, target);
        const struct skill *skill = pick_skill(monster, target);
        if (skill)
            use_skill(monster, skill, target);
        if (is_near)
            stand(monster);
        else if (!timer_is_running(windup) && !(skill && is_attack(monster, skill)))
            chase(monster, target->state.position, distance_m);
    }
    if (timer_is_running(windup) && game_of(monster)->rules.monsters_lead_targets)
        keep_in_reach(monster, target);
}
