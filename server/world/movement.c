#include "movement.h"

#include <proto/heading.h>
#include <proto/point.h>

#include "broadcast.h"
#include "realm.h"
#include <nav/path_finder.h>
#include <nav/walls.h>

enum {
    WORD_BITS = 64,
    CACHE_LINE_BYTES = 64,
};

/* Less than this is rounding, not a distance. */
static const float negligible_m = 0.001F;

static const struct ground *ground_of(const struct entity *entity)
{
    return &entity->scene->plan->ground;
}

static float stride_m(const struct entity *entity)
{
    return entity->pace_m_s / (float)world_of(entity)->tick_hz;
}

/* ---- Gaits ---- */

static void set_moving(struct world *world, uint32_t slot, bool is_moving)
{
    while (arrlenu(world->moving_slots) <= slot / WORD_BITS)
        arrput(world->moving_slots, 0);
    uint64_t *word = &world->moving_slots[slot / WORD_BITS], bit = 1ULL << (slot % WORD_BITS);
    *word = is_moving ? *word | bit : *word & ~bit;
}

/* Keeps the moving slots and the path queue in step with the gait. */
static void set_gait(struct entity *entity, enum gait gait, float speed_m_s)
{
    struct scene *scene = entity->scene;
    struct walk *walk = &entity->walk;
    if (gait != GAIT_AWAITING_PATH)
        path_finder_cancel(scene->paths, &walk->request);

    set_moving(scene->world, entity->state.slot, gait != GAIT_STANDING);
    walk->gait = gait;
    entity->state.speed_m_s = speed_m_s;
    entity->state.has_destination = gait == GAIT_ON_PATH;
    entity_mark_changed(entity);
}

void movement_stop(struct entity *entity)
{
    if (movement_is_standing(entity))
        return;
    set_gait(entity, GAIT_STANDING, 0);
    if (!entity->player && !timer_is_running(&entity->thought))
        entity_think_at(entity, world_of(entity)->tick + 1);
}

static void begin_leg(struct entity *entity, struct vec2 from, struct vec2 to)
{
    struct walk *walk = &entity->walk;
    struct vec2 leg = vec2_subtract(to, from);
    walk->leg_start = from;
    walk->leg_m = vec2_length(leg);
    walk->walked_m = 0;
    entity->state.destination = to;
    if (walk->leg_m > negligible_m) {
        walk->direction = (struct vec2){leg.x / walk->leg_m, leg.y / walk->leg_m};
        entity->state.heading = heading_of(leg);
    }
}

static void begin_path(struct entity *entity, struct vec2 first_turn)
{
    set_gait(entity, GAIT_ON_PATH, entity->pace_m_s);
    begin_leg(entity, entity->state.position, first_turn);
}

void movement_walk_to(struct entity *entity, struct vec2 goal)
{
    struct walk *walk = &entity->walk;
    if (entity->pace_m_s == 0)
        return;
    walk->goal = walls_clamp_to_map(ground_of(entity), goal);
    arrclear(walk->turns);
    walk->request.from = entity->state.position;
    walk->request.goal = walk->goal;
    if (path_finder_allows_line(entity->scene->paths, &walk->request)) {
        begin_path(entity, walk->goal);
        return;
    }
    set_gait(entity, GAIT_AWAITING_PATH, 0);
    path_finder_request(entity->scene->paths, &walk->request);
}

void movement_steer(struct entity *entity, uint16_t heading)
{
    set_gait(entity, GAIT_STEERING, entity->pace_m_s);
    entity->state.heading = heading;
    entity->walk.direction = heading_direction(heading);
}

void movement_step_to(struct entity *entity, struct vec2 goal)
{
    set_gait(entity, GAIT_STEPPING, 0);
    entity->walk.goal = ground_nearest_free(ground_of(entity), goal);
}

void movement_face(struct entity *entity, uint16_t heading)
{
    movement_stop(entity);
    entity->state.heading = heading;
    entity_mark_changed(entity);
}

void movement_set_pace(struct entity *entity, float pace_m_s)
{
    enum gait gait = entity->walk.gait;
    entity->pace_m_s = pace_m_s;
    if (pace_m_s == 0)
        movement_stop(entity);
    else if (gait == GAIT_ON_PATH || gait == GAIT_STEERING)
        set_gait(entity, gait, pace_m_s);
}

/* ---- Jumps ---- */

static void announce_jump(const struct entity *entity, Sl__Displace__Cause cause)
{
    Sl__Point to = point_of_vec2(entity->state.position);
    Sl__Displace displace = SL__DISPLACE__INIT;
    displace.subject_id = entity->state.id;
    displace.cause = cause;
    displace.to = &to;
    call_all(entity, DETAIL_NEAR, MESSAGE(DISPLACE, displace, &displace));
}

void movement_jump(struct entity *entity, struct scene *scene, struct vec2 to,
                   Sl__Displace__Cause cause)
{
    if (scene != entity->scene) {
        entity_change_scene(entity, scene, to);
        return;
    }
    movement_stop(entity);
    entity_set_position(entity, ground_nearest_free(ground_of(entity), to));
    if (!entity_is_new(entity))
        announce_jump(entity, cause);
}

void movement_shove(struct entity *entity, const struct entity *shover, struct vec2 offset,
                    Sl__Displace__Cause cause)
{
    struct vec2 from = entity->state.position;
    entity_set_position(entity, walls_stop_line(ground_of(entity), from, vec2_add(from, offset)));
    announce_jump(entity, cause);
    also_tell(shover);
    if (entity->walk.gait == GAIT_ON_PATH || entity->walk.gait == GAIT_AWAITING_PATH)
        movement_walk_to(entity, entity->walk.goal);
}

/* ---- Each tick ---- */

static void take_path(struct path_request *request, const struct vec2 *turns, size_t count)
{
    struct entity *entity = entity_of_request(request);
    for (size_t i = 0; i + 1 < count; i++)
        arrput(entity->walk.turns, turns[i]);
    begin_path(entity, turns[count - 1]);
}

static void follow_path(struct entity *entity)
{
    struct walk *walk = &entity->walk;
    walk->walked_m += stride_m(entity);
    while (walk->walked_m >= walk->leg_m && arrlenu(walk->turns) > 0) {
        float spare_m = walk->walked_m - walk->leg_m;
        begin_leg(entity, entity->state.destination, arrpop(walk->turns));
        walk->walked_m = spare_m;
    }
    bool has_arrived = walk->walked_m >= walk->leg_m - negligible_m && arrlenu(walk->turns) == 0;

    /* Measured from the leg's start, so that rounding does not add up. Where a leg grazes a corner
     * it can still put a point in the wall, and the walker then skips that one. */
    struct vec2 next = has_arrived
                           ? entity->state.destination
                           : vec2_add(walk->leg_start, vec2_scale(walk->direction, walk->walked_m));
    if (ground_is_free(ground_of(entity), next))
        entity_set_position(entity, next);
    else
        entity_mark_changed(entity);
    if (has_arrived)
        movement_stop(entity);
}

static void follow_heading(struct entity *entity)
{
    struct vec2 from = entity->state.position;
    struct vec2 wanted = vec2_add(from, vec2_scale(entity->walk.direction, stride_m(entity)));
    struct vec2 reached = walls_stop_line(ground_of(entity), from, wanted);
    entity_set_position(entity, reached);
    if (reached.x != wanted.x || reached.y != wanted.y)
        movement_stop(entity);
}

static void take_step(struct entity *entity)
{
    struct vec2 step = vec2_subtract(entity->walk.goal, entity->state.position);
    float step_m = vec2_length(step);
    set_gait(entity, GAIT_STEPPED, step_m * (float)world_of(entity)->tick_hz);
    if (step_m > 0)
        entity->state.heading = heading_of(step);
    entity_set_position(entity, entity->walk.goal);
}

static const entity_action move_by_gait[] = {
    [GAIT_ON_PATH] = follow_path,
    [GAIT_STEERING] = follow_heading,
    [GAIT_STEPPING] = take_step,
    [GAIT_STEPPED] = movement_stop,
};

static void take_stride(struct entity *entity)
{
    entity_action move = move_by_gait[entity->walk.gait];
    if (!move)
        return;
    struct vec2 from = entity->state.position;
    move(entity);
    if (entity->state.player_id && entity->scene->plan->portal_count > 0)
        realm_note_stride(entity->player, from);
}

/* The movers among 64 slots. All are fetched first, so that their cache misses overlap. */
static void move_slots(struct entity *const *slots, uint64_t moving)
{
    for (uint64_t bits = moving; bits; bits &= bits - 1) {
        const char *entity = (const char *)slots[__builtin_ctzll(bits)];
        for (size_t at = 0; at < offsetof(struct entity, player); at += CACHE_LINE_BYTES)
            __builtin_prefetch(entity + at);
    }
    for (uint64_t bits = moving; bits; bits &= bits - 1)
        take_stride(slots[__builtin_ctzll(bits)]);
}

/* In order of slot, which is roughly the order in memory, here, in the AOI and in sync. */
void movement_advance(struct world *world)
{
    for (size_t i = 0; i < world->content->scene_count; i++)
        path_finder_run(world->scenes[i].paths, take_path, &world->totals.paths);
    for (size_t i = 0; i < arrlenu(world->moving_slots); i++)
        move_slots(&world->slots[i * WORD_BITS], world->moving_slots[i]);
}
