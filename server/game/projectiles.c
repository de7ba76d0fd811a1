#include "projectiles.h"

#include <nav/walls.h>

#include <game/combat.h>
#include <game/creatures.h>
#include <game/shapes.h>

#include "areas.h"
#include "effects.h"
#include "explain.h"

enum {
    LONGEST_PURSUIT_MS = 60000 /* of a target that outruns it */
};

/* Less than this is rounding, not a distance. */
static const float negligible_m = 0.001F;

/* The fastest target that cannot step through a projectile by running at it. */
static const float fastest_target_m_s = 50;

/* This tick's part of the way. */
struct stretch {
    struct vec2 from, to;
    bool meets_wall, arrives;
};

static void fly_on(struct entity *projectile, struct vec2 position)
{
    struct effect *own = effect_of(projectile);
    movement_glide(projectile, position, own->end, own->state.skill->projectile_speed_m_s);
    timer_start(&own->timer, projectile, TIMER_PROJECTILE, AFTER_MOVING,
                sim_of(projectile)->tick + 1);
}

void projectile_launch(const struct strike *strike, struct vec2 from, uint32_t target_id)
{
    struct strike launch = *strike;
    launch.area.origin = from;
    struct entity *projectile = effect_create(&launch, KIND_PROJECTILE);
    struct effect *own = effect_of(projectile);
    own->area = strike->area;
    own->target_id = target_id;
    own->end = strike->area.shape == SKILL_CIRCLE ? strike->area.origin : shape_tip(strike->area);
    fly_on(projectile, from);
    EXPLAIN(NOTE_EVENT, projectile, NULL, "%s's %s flies toward %.1f %.1f",
            actor_name(game_of(projectile), strike->caster), strike->skill->name, own->end.x,
            own->end.y);
}

static struct stretch next_stretch(const struct entity *projectile)
{
    const struct effect *own = effect_of(projectile);
    struct vec2 from = projectile->state.position, left = vec2_subtract(own->end, from);
    float left_m = vec2_length(left);
    float stride_m =
        own->state.skill->projectile_speed_m_s / (float)sim_of(projectile)->options.tick_hz;
    bool arrives = left_m <= stride_m + negligible_m;
    struct vec2 wanted = arrives ? own->end : vec2_add(from, vec2_scale(left, stride_m / left_m));
    struct vec2 to = walls_stop_line(ground_under(projectile), from, wanted);
    bool meets_wall = to.x != wanted.x || to.y != wanted.y;
    return (struct stretch){from, to, meets_wall, arrives && !meets_wall};
}

static void fizzle(struct entity *projectile, struct vec2 at, const char *why)
{
    const struct effect_state *state = &effect_of(projectile)->state;
    EXPLAIN(NOTE_MISS, projectile, NULL, "%s's %s ends at %.1f %.1f: %s",
            actor_name(game_of(projectile), state->caster), state->skill->name, at.x, at.y, why);
    entity_destroy(projectile);
}

/* ---- A line: the first in its way ---- */

static bool would_affect(const struct strike *strike, const struct entity *target)
{
    if (skill_sides(strike->skill) & ON_FRIENDS && !skill_is_harmful(strike->skill))
        return target->state.id != strike->caster.id && target->state.kind == strike->caster.kind;
    return combat_may_harm(strike->caster, target);
}

/* One who is behind the stretch counts if it was ahead before this tick's stride. */
static struct entity *first_in_way(const struct strike *strike, struct stretch stretch)
{
    struct vec2 direction = strike->area.direction;
    float tick_s = 1 / (float)strike->scene->sim->options.tick_hz;
    struct vec2 behind =
        vec2_subtract(stretch.from, vec2_scale(direction, fastest_target_m_s * tick_s));
    struct entity_list near = keep_living(scene_find_on_line(
        strike->scene, behind, stretch.to, strike->area.width_m, CATEGORY_CREATURES));

    struct entity *first = NULL;
    float first_m = INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        struct entity *target = near.items[i];
        float along_m = vec2_dot(vec2_subtract(target->state.position, stretch.from), direction);
        float stride_m = vec2_dot(movement_velocity(target), direction) * tick_s;
        if (along_m >= first_m || fmaxf(along_m, along_m - stride_m) < -negligible_m ||
            !would_affect(strike, target))
            continue;
        struct vec2 abreast = vec2_add(stretch.from, vec2_scale(direction, fmaxf(along_m, 0)));
        if (walls_allow_line(ground_under(target), target->state.position, abreast)) {
            first = target;
            first_m = along_m;
        }
    }
    return first;
}

/* Whom it passes in this stretch, and by how much. */
static void explain_passing(const struct strike *strike, struct stretch stretch)
{
    const float near_miss_m = 5;
    struct entity_list near =
        keep_living(scene_find_on_line(strike->scene, stretch.from, stretch.to,
                                       strike->area.width_m + 2 * near_miss_m, CATEGORY_CREATURES));
    for (size_t i = 0; i < near.count; i++) {
        const struct entity *passed = near.items[i];
        struct vec2 offset = vec2_subtract(passed->state.position, stretch.from);
        struct vec2 direction = strike->area.direction;
        float across_m = fabsf(offset.x * direction.y - offset.y * direction.x);
        const char *protection = combat_protection(strike->caster, passed);
        if (passed->state.id == strike->caster.id || vec2_dot(offset, direction) <= 0)
            continue;
        strike_explain_miss(
            strike, passed,
            across_m > strike->area.width_m / 2
                ? format_text("%.2f m to the side of it", across_m - strike->area.width_m / 2)
                : copy_text(protection ? protection : "a wall shields it"));
    }
}

static bool hit_first_in_way(struct entity *projectile, struct stretch stretch)
{
    struct strike strike = effect_strike(projectile);
    struct entity *target = first_in_way(&strike, stretch);
    if (!target) {
        if (game_of(projectile)->keeps_notes)
            explain_passing(&strike, stretch);
        return false;
    }
    struct vec2 impact = target->state.position;
    entity_destroy(projectile);
    strike_one(&strike, target);
    strike.area.origin = impact;
    area_leave_behind(&strike);
    return true;
}

/* ---- The others ---- */

static void arrive(struct entity *projectile, struct entity *target)
{
    struct strike strike = effect_strike(projectile);
    if (strike.skill->shape == SKILL_LINE) {
        fizzle(projectile, effect_of(projectile)->end, "it has met nobody");
        return;
    }
    entity_destroy(projectile);
    if (target) {
        strike.area.origin = vec2_subtract(target->state.position,
                                           vec2_scale(strike.area.direction, strike.area.radius_m));
        strike_one(&strike, target);
    } else {
        strike_area(&strike);
        area_leave_behind(&strike);
    }
}

/* NULL once the target has died, left, or outrun it. */
static struct entity *follow_target(struct entity *projectile)
{
    struct effect *own = effect_of(projectile);
    const struct sim *sim = sim_of(projectile);
    struct entity *target = creature_find_living(projectile->scene, own->target_id);
    if (!target || sim->tick - own->start_tick > ticks_from_ms(sim, LONGEST_PURSUIT_MS))
        return NULL;
    /* Following one who hides would show everyone where it is. */
    if (entity_is_hidden(target) && combat_may_harm(own->state.caster, target))
        return NULL;
    own->end = target->state.position;
    return target;
}

void projectile_fly(struct entity *projectile)
{
    enum skill_shape shape = effect_of(projectile)->state.skill->shape;
    struct entity *target = shape == SKILL_SINGLE ? follow_target(projectile) : NULL;
    if (shape == SKILL_SINGLE && !target) {
        fizzle(projectile, projectile->state.position, "it has lost its target");
        return;
    }
    struct stretch stretch = next_stretch(projectile);
    if (shape == SKILL_LINE && hit_first_in_way(projectile, stretch))
        return;
    if (stretch.meets_wall)
        fizzle(projectile, stretch.to, "a wall stops it");
    else if (stretch.arrives)
        arrive(projectile, target);
    else
        fly_on(projectile, stretch.to);
}
