#include "strikes.h"

#include <nav/walls.h>
#include <proto/heading.h>

#include <game/ai_state.h>
#include <game/buffs.h>
#include <game/combat.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/shapes.h>
#include <game/statuses.h>

#include "announce.h"
#include "explain.h"

/* How near an area one must stand for a note about missing it. */
static const float near_miss_m = 5;

unsigned skill_sides(const struct skill *skill)
{
    unsigned sides = skill->status ? 1U << skill->status->side : 0;
    if (skill->damage || skill->pull_m != 0 || skill->push_m != 0)
        sides |= ON_FOES;
    if (skill->heal)
        sides |= ON_FRIENDS;
    if (skill->view_m != 0 || skill->look)
        sides |= ON_CASTER;
    return sides;
}

static struct game *game_of_strike(const struct strike *strike)
{
    return strike->scene->sim->options.game;
}

/* ---- Notes ---- */

static void explain(const struct strike *strike, enum note_kind kind, const struct entity *target,
                    char *text)
{
    note_add(game_of_strike(strike), (struct note){.kind = kind,
                                                   .scene_index = strike->scene->handle.index,
                                                   .subject_id = strike->caster.id,
                                                   .other_id = target ? target->state.id : 0,
                                                   .skill = strike->skill,
                                                   .area = strike->area,
                                                   .text = text});
}

void strike_explain_miss(const struct strike *strike, const struct entity *target, char *reason)
{
    explain(strike, NOTE_MISS, target,
            format_text("%s's %s misses %s: %s", actor_name(game_of_strike(strike), strike->caster),
                        strike->skill->name, target->state.name, reason));
    free(reason);
}

static void explain_landing(const struct strike *strike)
{
    struct vec2 at =
        strike->area.shape == SKILL_SINGLE ? shape_tip(strike->area) : strike->area.origin;
    explain(strike, NOTE_STRIKE, NULL,
            format_text("%s's %s lands at %.1f %.1f",
                        actor_name(game_of_strike(strike), strike->caster), strike->skill->name,
                        at.x, at.y));
}

static void explain_near_misses(const struct strike *strike)
{
    struct skill_area area = strike->area;
    struct hash_map *inside = NULL;
    struct entity_list found = shape_find_living(strike->scene, area);
    for (size_t i = 0; i < found.count; i++)
        hash_map_add(&inside, KEY_OF(found.items[i]->state.id), found.items[i]);

    float reach_m = area.radius_m + area.width_m + near_miss_m;
    found =
        keep_living(scene_find_in_circle(strike->scene, area.origin, reach_m, CATEGORY_CREATURES));
    for (size_t i = 0; i < found.count; i++) {
        const struct entity *near = found.items[i];
        if (near->state.id == strike->caster.id || near->state.id == strike->target_id ||
            hash_map_find(inside, KEY_OF(near->state.id)))
            continue;
        char *reason = shape_describe_miss(area, near->state.position, near_miss_m);
        if (reason)
            strike_explain_miss(strike, near, reason);
    }
    const struct entity *target = creature_find_living(strike->scene, strike->target_id);
    if (target && !hash_map_find(inside, KEY_OF(target->state.id)))
        strike_explain_miss(strike, target,
                            shape_describe_miss(area, target->state.position, INFINITY));
    hash_map_clear(&inside, NULL);
}

static void explain_outcome(const struct strike *strike, const struct entity *target,
                            bool is_reached)
{
    const char *protection = combat_protection(strike->caster, target);
    if (is_reached)
        explain(strike, NOTE_HIT, target,
                format_text("%s's %s hits %s", actor_name(game_of_strike(strike), strike->caster),
                            strike->skill->name, target->state.name));
    else if (target->state.id != strike->caster.id)
        strike_explain_miss(strike, target,
                            copy_text(protection ? protection : "it helps only the caster's kind"));
}

/* ---- Effects ---- */

/* From the caster, or from the area once that has gone. A pull, which is negative, ends there. */
static void shove(const struct strike *strike, struct entity *target, float distance_m)
{
    const struct entity *caster = creature_find_living(strike->scene, strike->caster.id);
    struct vec2 from = caster ? caster->state.position : strike->area.origin;
    struct vec2 apart = vec2_subtract(target->state.position, from);
    float apart_m = vec2_length(apart);
    struct vec2 direction =
        caster ? heading_direction(movement_facing(caster)) : strike->area.direction;
    if (apart_m > 0)
        direction = (struct vec2){apart.x / apart_m, apart.y / apart_m};

    movement_shove(target, vec2_scale(direction, fmaxf(distance_m, -apart_m)));
    announce_jump(target, strike->caster, distance_m < 0 ? BY_PULL : BY_PUSH);
    monster_provoke(target, caster, 0);
}

static bool give_status(const struct skill *skill, enum status_side side, struct actor caster,
                        struct entity *target)
{
    bool has_one = skill->status && skill->status->side == side;
    if (has_one)
        status_give(target, skill->status, caster);
    return has_one;
}

static void affect_foe(const struct strike *strike, struct entity *target)
{
    const struct skill *skill = strike->skill;
    if (skill->damage)
        combat_damage(strike->caster, target, skill->damage);
    if (!is_alive(target))
        return;
    if (skill->pull_m != 0)
        shove(strike, target, -skill->pull_m);
    if (skill->push_m != 0)
        shove(strike, target, skill->push_m);
    if (give_status(skill, SIDE_FOES, strike->caster, target))
        monster_provoke(target, creature_find_living(strike->scene, strike->caster.id), 0);
}

static void affect_friend(const struct strike *strike, struct entity *target)
{
    if (strike->skill->heal)
        combat_heal(strike->caster, target, strike->skill->heal);
    give_status(strike->skill, SIDE_FRIENDS, strike->caster, target);
}

void strike_caster(struct entity *caster, const struct skill *skill)
{
    if (!is_alive(caster))
        return;
    if (skill->view_m != 0)
        buff_start_flight(caster, skill);
    if (skill->look)
        buff_start_disguise(caster, skill);
    give_status(skill, SIDE_CASTER, actor_of(caster), caster);
}

/* ---- Reaching ---- */

static void raise_event(const struct strike *strike, enum event_kind kind,
                        const struct entity *target)
{
    struct game_event *event = event_raise(game_of_strike(strike), kind, strike->skill->name,
                                           strike->caster.id, target ? target->state.id : 0);
    if (!event)
        return;
    event->scene = strike->scene->handle;
    event->point = target ? target->state.position : strike->area.origin;
}

/* A skill that harms nobody by its columns still strikes foes, for a script's sake. */
static void reach(const struct strike *strike, struct entity *target)
{
    struct game *game = game_of_strike(strike);
    unsigned sides = skill_sides(strike->skill);
    bool is_foe = combat_may_harm(strike->caster, target), harms = is_foe && sides & ON_FOES;
    bool helps_any_kind = strike->skill->shape == SKILL_SINGLE && !(sides & ON_FOES);
    bool helps = !harms && sides & ON_FRIENDS &&
                 (helps_any_kind || target->state.kind == strike->caster.kind);
    if (game->keeps_notes)
        explain_outcome(strike, target, is_foe || helps);

    if (harms)
        affect_foe(strike, target);
    else if (helps)
        affect_friend(strike, target);
    if (is_foe)
        raise_event(strike, EVENT_HIT, target);
}

void strike_one(const struct strike *strike, struct entity *target)
{
    if (game_of_strike(strike)->keeps_notes)
        explain_landing(strike);
    reach(strike, target);
    raise_event(strike, EVENT_LAND, target);
}

static bool is_shielded(const struct strike *strike, const struct entity *target)
{
    return strike->skill->needs_sight &&
           !walls_allow_line(ground_under(target), target->state.position, strike->area.origin);
}

void strike_area(const struct strike *strike)
{
    bool keeps_notes = game_of_strike(strike)->keeps_notes;
    if (keeps_notes) {
        explain_landing(strike);
        explain_near_misses(strike);
    }
    struct entity_list targets = shape_find_living(strike->scene, strike->area);
    for (size_t i = 0; i < targets.count; i++) {
        if (!is_shielded(strike, targets.items[i]))
            reach(strike, targets.items[i]);
        else if (keeps_notes)
            strike_explain_miss(strike, targets.items[i], copy_text("a wall shields it"));
    }
    raise_event(strike, EVENT_LAND, NULL);
}
