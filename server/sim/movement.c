#include <sim/movement.h>

#include <common/hot_loop.h>
#include <nav/walls.h>
#include <proto/heading.h>
#include <sim/entity.h>

#include "support.h"

enum {
    PREFETCH_DISTANCE = 12
};

/* Less than this is rounding, not a distance. */
static const float negligible_m = 0.001F;

/* Along a longer leg, a float rounds each stride by too much for MAX_STEADY_ERROR_MM. */
static const float longest_steady_leg_m = 1000;

/* The first `state.waiting_moves` are waiting, oldest first. */
struct move_buffer {
    struct move moves[MAX_BUFFERED_MOVES];
    uint16_t facing; /* of the newest */
};

static float stride_m(const struct entity *entity)
{
    return entity->state.walk_speed_m_s / (float)sim_of(entity)->options.tick_hz;
}

/* ---- Changing how it walks ---- */

static struct move take_move(struct entity *entity)
{
    struct move *moves = entity->moves->moves, oldest = moves[0];
    memmove(moves, moves + 1, --entity->state.waiting_moves * sizeof *moves);
    entity->state.acked_move = oldest.sequence;
    entity_mark_dirty(entity, DIRTY_MOVE_ACK);
    return oldest;
}

static void stop_piloting(struct entity *entity)
{
    while (entity->state.waiting_moves > 0)
        take_move(entity);
    entity->state.heading = entity->moves->facing;
}

/* Keeps the moving slots, the path finder and the buffered moves in step with the mode. */
static void set_mode(struct entity *entity, enum walk_mode mode, float speed_m_s)
{
    struct scene *scene = entity->scene;
    enum walk_mode old_mode = entity->walk.mode;
    if (old_mode == WALK_AWAITING_PATH && mode != old_mode)
        path_finder_cancel(scene->paths, &entity->path);
    if (old_mode == WALK_PILOTED && mode != old_mode)
        stop_piloting(entity);

    bit_assign(&scene->sim->moving_slots, entity->state.slot, mode != WALK_STANDING);
    entity->walk.mode = mode;
    entity->state.speed_m_s = speed_m_s;
    entity->state.has_destination = mode == WALK_ON_PATH;
    entity_mark_changed(entity);
}

void movement_stop(struct entity *entity)
{
    if (movement_is_standing(entity))
        return;
    set_mode(entity, WALK_STANDING, 0);
    CALL_HOOK(sim_of(entity), stopped, entity);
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
    set_mode(entity, WALK_ON_PATH, entity->state.walk_speed_m_s);
    begin_leg(entity, entity->state.position, first_turn);
}

void movement_walk_to(struct entity *entity, struct vec2 goal)
{
    struct path_finder *finder = entity->scene->paths;
    if (entity->state.walk_speed_m_s == 0)
        return;
    entity->path.from = entity->state.position;
    entity->path.goal = walls_clamp_to_map(ground_under(entity), goal);
    arrclear(entity->walk.turns);
    if (path_finder_allows_line(finder, &entity->path)) {
        begin_path(entity, entity->path.goal);
        return;
    }
    set_mode(entity, WALK_AWAITING_PATH, 0);
    path_finder_request(finder, &entity->path);
}

void movement_steer(struct entity *entity, uint16_t heading)
{
    set_mode(entity, WALK_STEERING, entity->state.walk_speed_m_s);
    entity->state.heading = heading;
    entity->walk.direction = heading_direction(heading);
}

void movement_step_to(struct entity *entity, struct vec2 goal)
{
    set_mode(entity, WALK_STEPPING, 0);
    entity->path.goal = ground_nearest_free(ground_under(entity), goal);
}

void movement_buffer_move(struct entity *entity, struct move move)
{
    if (!entity->moves)
        entity->moves = allocate_zeroed(1, sizeof *entity->moves);
    if (entity->walk.mode != WALK_PILOTED)
        set_mode(entity, WALK_PILOTED, 0);
    if (entity->state.waiting_moves == MAX_BUFFERED_MOVES)
        take_move(entity);
    entity->moves->moves[entity->state.waiting_moves++] = move;
    entity->moves->facing = move.facing;
}

void movement_forget_moves(struct entity *entity)
{
    movement_stop(entity);
    entity->state.acked_move = 0;
}

void movement_face(struct entity *entity, uint16_t heading)
{
    movement_stop(entity);
    entity->state.heading = heading;
    entity_mark_changed(entity);
}

uint16_t movement_facing(const struct entity *entity)
{
    return entity->walk.mode == WALK_PILOTED ? entity->moves->facing : entity->state.heading;
}

void movement_set_speed(struct entity *entity, float speed_m_s)
{
    enum walk_mode mode = entity->walk.mode;
    if (speed_m_s != entity->state.walk_speed_m_s && entity->state.player_id)
        entity_mark_dirty(entity, DIRTY_MOVE_ACK);
    entity->state.walk_speed_m_s = speed_m_s;
    if (speed_m_s == 0 && mode != WALK_PILOTED)
        movement_stop(entity);
    else if (mode == WALK_ON_PATH || mode == WALK_STEERING)
        set_mode(entity, mode, speed_m_s);
}

struct vec2 movement_velocity(const struct entity *entity)
{
    return vec2_scale(heading_direction(entity->state.heading), entity->state.speed_m_s);
}

void movement_free(struct entity *entity)
{
    arrfree(entity->walk.turns);
    free(entity->moves);
}

/* ---- Jumps ---- */

static void displace(struct entity *entity, struct vec2 to)
{
    entity_set_position(entity, to);
    if (entity->state.player_id)
        entity_mark_dirty(entity, DIRTY_MOVE_ACK);
}

void movement_jump(struct entity *entity, struct vec2 to)
{
    movement_stop(entity);
    displace(entity, ground_nearest_free(ground_under(entity), to));
}

void movement_shove(struct entity *entity, struct vec2 offset)
{
    struct vec2 from = entity->state.position;
    displace(entity, walls_stop_line(ground_under(entity), from, vec2_add(from, offset)));
    if (entity->walk.mode == WALK_ON_PATH || entity->walk.mode == WALK_AWAITING_PATH)
        movement_walk_to(entity, entity->path.goal);
}

void movement_glide(struct entity *entity, struct vec2 position, struct vec2 destination,
                    float speed_m_s)
{
    struct entity_state *state = &entity->state;
    bool has_turned = !state->has_destination || destination.x != state->destination.x ||
                      destination.y != state->destination.y;
    if (has_turned && vec2_distance(position, destination) > negligible_m)
        state->heading = heading_of(vec2_subtract(destination, position));
    state->has_destination = true;
    state->destination = destination;
    state->speed_m_s = speed_m_s;
    entity_set_position(entity, position);
}

/* ---- Each tick ---- */

static void take_path(struct path_request *request, const struct vec2 *turns, size_t count)
{
    struct entity *entity = (struct entity *)((char *)request - offsetof(struct entity, path));
    for (size_t i = 0; i + 1 < count; i++)
        arrput(entity->walk.turns, turns[i]);
    begin_path(entity, turns[count - 1]);
}

/* Most strides are of this kind, and sync foresees them. So it is not made to look. */
static void stride_steadily(struct entity *entity, struct vec2 to)
{
    entity->state.position = to;
    aoi_must(aoi_move(entity->scene->aoi, entity->state.aoi_handle, aoi_point(to)));
    entity_list_as_changed(entity);
    entity->changed_tick = entity->listed_tick;
}

static void follow_path(struct entity *entity)
{
    struct walk *walk = &entity->walk;
    walk->walked_m += stride_m(entity);
    bool is_steady = walk->walked_m < walk->leg_m - negligible_m && !walk->has_skipped &&
                     walk->leg_m <= longest_steady_leg_m && !entity->state.acked_move;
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
    walk->has_skipped = !ground_is_free(ground_under(entity), next);
    if (walk->has_skipped)
        entity_mark_changed(entity);
    else if (is_steady)
        stride_steadily(entity, next);
    else
        entity_set_position(entity, next);
    if (has_arrived)
        movement_stop(entity);
}

static void follow_heading(struct entity *entity)
{
    struct vec2 from = entity->state.position;
    struct vec2 wanted = vec2_add(from, vec2_scale(entity->walk.direction, stride_m(entity)));
    struct vec2 reached = walls_stop_line(ground_under(entity), from, wanted);
    entity_set_position(entity, reached);
    if (reached.x != wanted.x || reached.y != wanted.y)
        movement_stop(entity);
}

/* Its speed and heading become those of the step, which is what observers extrapolate. */
static void step_at_once(struct entity *entity, enum walk_mode mode, struct vec2 to)
{
    struct vec2 step = vec2_subtract(to, entity->state.position);
    float step_m = vec2_length(step);
    set_mode(entity, mode, step_m * (float)sim_of(entity)->options.tick_hz);
    if (step_m > 0)
        entity->state.heading = heading_of(step);
    entity_set_position(entity, to);
}

static void take_step(struct entity *entity)
{
    step_at_once(entity, WALK_STEPPED, entity->path.goal);
}

/* With no move waiting it stands. Repeating the last would be a guess that the client can't make.
 */
static void follow_move(struct entity *entity)
{
    if (entity->state.waiting_moves == 0) {
        movement_stop(entity);
        return;
    }
    const struct ground *ground = ground_under(entity);
    const struct wall_grid grid = {.width_m = ground->width_m,
                                   .height_m = ground->height_m,
                                   .cell_m = ground->cell_m,
                                   .columns = ground->columns,
                                   .rows = ground->rows,
                                   .blocked = ground->blocked};
    struct move move = take_move(entity);
    uint32_t stride =
        stride_of_speed(entity->state.walk_speed_m_s, sim_of(entity)->options.tick_hz);
    entity->state.heading = move.facing;
    step_at_once(entity, WALK_PILOTED, move_step(&grid, entity->state.position, move, stride));
}

static void (*const stride_by_mode[])(struct entity *) = {
    [WALK_ON_PATH] = follow_path,   [WALK_STEERING] = follow_heading, [WALK_STEPPING] = take_step,
    [WALK_STEPPED] = movement_stop, [WALK_PILOTED] = follow_move,
};

static void take_stride(struct entity *entity)
{
    struct vec2 from = entity->state.position;
    if (!stride_by_mode[entity->walk.mode])
        return;
    stride_by_mode[entity->walk.mode](entity);
    if (entity->wants_moved)
        CALL_HOOK(sim_of(entity), moved, entity, from);
}

static size_t list_movers(struct sim *sim)
{
    arrsetlen(sim->mover_slots, arrlenu(sim->slots));
    uint32_t *slots = sim->mover_slots;
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(sim->moving_slots); i++)
        for (uint64_t bits = sim->moving_slots[i]; bits; bits &= bits - 1)
            slots[count++] = (uint32_t)(i * WORD_BITS + (size_t)__builtin_ctzll(bits));
    return count;
}

ALWAYS_INLINE void prefetch_mover(const struct entity *entity)
{
    const size_t first = offsetof(struct entity, state.slot);
    prefetch_span((const char *)entity + first, offsetof(struct entity, path) - first);
}

/* In order of slot, which is roughly the order in memory, here, in the AOI and in sync. */
void movement_advance(struct sim *sim)
{
    for (size_t i = 0; i < arrlenu(sim->scenes); i++)
        if (sim->scenes[i])
            path_finder_run(sim->scenes[i]->paths, take_path, &sim->totals.paths);
    for (size_t i = 0, count = list_movers(sim); i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            prefetch_mover(sim->slots[sim->mover_slots[i + PREFETCH_DISTANCE]]);
        take_stride(sim->slots[sim->mover_slots[i]]);
    }
}
