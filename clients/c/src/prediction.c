#include "prediction.h"

#include "errors.h"
#include "output.h"
#include "poses.h"
#include "wire.h"

enum {
    ACTION_MOVE = 9,
    MAX_SCENE_SIDE_M = 16384,
    MAX_CATCH_UP_MS = 250, /* after a longer pause, the rest of the input is lost */
    MAX_WAITING_MOVES = 2, /* at the server, before the client slows down to let them drain */
    FADE_MS = 100,         /* a correction shrinks by a factor of e in this time */
    MAX_BLENDED_M = 8,
    WALLS_RUNS = 6,
};

static const double slowed_period = 1.1, mispredicted_m = 0.01, min_cell_m = 1e-5;

struct ack {
    uint32_t sequence, x, y, stride, waiting;
};

static const struct wire_slot ack_slots[] = {
    [1] = SLOT(AS_U32, struct ack, sequence), [2] = SLOT(AS_U32, struct ack, x),
    [3] = SLOT(AS_U32, struct ack, y),        [4] = SLOT(AS_U32, struct ack, stride),
    [5] = SLOT(AS_U32, struct ack, waiting),
};

static const struct wire_slot walls_slots[] = {
    [1] = SLOT(AS_FIXED_32, struct wall_grid, cell_m),
    [2] = SLOT(AS_U32, struct wall_grid, left),
    [3] = SLOT(AS_U32, struct wall_grid, top),
    [4] = SLOT(AS_U32, struct wall_grid, columns),
    [5] = SLOT(AS_U32, struct wall_grid, rows),
};

static void fade(struct blend *blend, double now_ms)
{
    double left = exp(fmin(0, blend->at_ms - now_ms) / FADE_MS);
    *blend = (struct blend){blend->x * left, blend->y * left, now_ms};
}

/* Hides a jump of the true position by (x, y), unless it is so long that it should be seen. */
static void absorb(struct blend *blend, double x, double y)
{
    blend->x -= x;
    blend->y -= y;
    if (!(hypot(blend->x, blend->y) <= MAX_BLENDED_M))
        blend->x = blend->y = 0;
}

static struct wall_grid open_grid(const struct sl_scene *scene)
{
    return (struct wall_grid){
        .width_m = scene->width_m, .height_m = scene->height_m, .is_part = true};
}

void sli_predict_new_scene(struct sl_client *client)
{
    struct prediction *prediction = &client->prediction;
    free((uint8_t *)prediction->grid.blocked);
    prediction->grid = open_grid(&client->scene);
    prediction->has_ack = false;
    prediction->blend.x = prediction->blend.y = 0;
}

/* ---- What the server says ---- */

static bool fill_cells(const struct wall_grid *grid, const uint32_t *runs, uint32_t run_count,
                       uint8_t *cells)
{
    size_t count = (size_t)grid->columns * grid->rows, at = 0;
    for (uint32_t i = 0; i < run_count; at += runs[i++]) {
        if (runs[i] > count - at)
            return false;
        memset(cells + at, (int)(i % 2), runs[i]);
    }
    for (size_t i = grid->columns; i < count; i++)
        cells[i] ^= cells[i - grid->columns];
    return true;
}

void sli_apply_walls(struct sl_client *client, struct sl_bytes walls)
{
    struct wall_grid grid = open_grid(&client->scene);
    bool sound = sli_wire_decode(walls, (struct wire_layout)LAYOUT(walls_slots), &grid, NULL) &&
                 grid.cell_m >= min_cell_m && grid.columns <= WALLS_MAX_SIDE_CELLS &&
                 grid.rows <= WALLS_MAX_SIDE_CELLS;
    uint32_t run_count = sli_wire_list(walls, WALLS_RUNS, AS_U32, NULL, 0);
    uint32_t *runs = sli_allocate(client, run_count, sizeof *runs);
    uint8_t *cells = sound ? sli_allocate(client, (size_t)grid.columns * grid.rows, 1) : NULL;
    if (runs && cells &&
        fill_cells(&grid, runs, sli_wire_list(walls, WALLS_RUNS, AS_U32, runs, run_count), cells)) {
        free((uint8_t *)client->prediction.grid.blocked);
        grid.blocked = cells;
        client->prediction.grid = grid;
    } else {
        free(cells);
        sli_violate(client, "walls that cannot be decoded");
    }
    free(runs);
}

static struct pending_move gathered_move(const struct prediction *prediction)
{
    double length = fmin(1, hypot(prediction->gathered_x, prediction->gathered_y));
    return (struct pending_move){sli_heading_of(prediction->gathered_x, prediction->gathered_y),
                                 (uint16_t)lround(length * STEP_FULL_THROTTLE)};
}

static struct int_point after_move(const struct prediction *prediction, struct pending_move move)
{
    return step_take(&prediction->grid, prediction->position, move.direction, move.throttle,
                     prediction->stride);
}

static double metres(int32_t units)
{
    return (double)units / STEP_UNITS_PER_M;
}

static bool is_on_side(uint32_t units, float side_m)
{
    return side_m > 0 && side_m <= MAX_SCENE_SIDE_M && units <= (uint32_t)step_last_unit(side_m);
}

/* Starts again from the server's position, and takes the moves that it has not dealt with. */
static void replay_from(struct sl_client *client, const struct ack *ack)
{
    struct prediction *prediction = &client->prediction;
    uint32_t *pending_count = &client->stats.unacknowledged_moves;
    uint32_t later_count =
        ack->sequence < prediction->sequence ? prediction->sequence - ack->sequence : 0;
    if (later_count < *pending_count)
        *pending_count = later_count;
    prediction->position = (struct int_point){(int32_t)ack->x, (int32_t)ack->y};
    prediction->stride = ack->stride;
    prediction->waiting = ack->waiting;
    for (uint32_t back = *pending_count; back-- > 0;)
        prediction->position = after_move(
            prediction, prediction->pending[(prediction->sequence - back) % MAX_PENDING_MOVES]);
}

void sli_apply_ack(struct sl_client *client, struct sl_bytes encoded, double now_ms)
{
    struct prediction *prediction = &client->prediction;
    struct ack ack = {0};
    if (!sli_wire_decode(encoded, (struct wire_layout)LAYOUT(ack_slots), &ack, NULL) ||
        !is_on_side(ack.x, client->scene.width_m) || !is_on_side(ack.y, client->scene.height_m) ||
        ack.stride > STEP_MAX_STRIDE) {
        sli_violate(client, "an acknowledgement that cannot be decoded, or is off the map");
        return;
    }
    if (!prediction->has_ack) {
        replay_from(client, &ack);
        prediction->has_ack = true;
        return;
    }
    struct pending_move gathered = gathered_move(prediction);
    struct int_point believed = prediction->position, drawn = after_move(prediction, gathered);
    replay_from(client, &ack);
    struct int_point to_draw = after_move(prediction, gathered), at = prediction->position;
    fade(&prediction->blend, now_ms);
    absorb(&prediction->blend, metres(to_draw.x - drawn.x), metres(to_draw.y - drawn.y));
    client->stats.acks++;
    client->stats.mispredictions +=
        hypot(metres(at.x - believed.x), metres(at.y - believed.y)) > mispredicted_m;
}

/* ---- What the player does ---- */

static bool can_move(const struct sl_client *client)
{
    return client->prediction.has_ack && client->stats.unacknowledged_moves < MAX_PENDING_MOVES;
}

bool sl_client_move(struct sl_client *client, uint16_t direction, uint32_t throttle,
                    uint16_t facing)
{
    struct prediction *prediction = &client->prediction;
    if (!can_move(client) || throttle > STEP_FULL_THROTTLE)
        return false;
    struct writer writer = sli_begin(client, BODY_INTENT);
    sli_open(&writer, ACTION_MOVE);
    sli_put_varint(&writer, 1, prediction->sequence + 1);
    if (throttle)
        sli_put_varint(&writer, 2, direction);
    sli_put_varint(&writer, 3, facing);
    if (throttle && throttle < STEP_FULL_THROTTLE)
        sli_put_varint(&writer, 4, throttle);
    if (!sli_finish(&writer))
        return false;

    struct pending_move move = {direction, (uint16_t)throttle};
    prediction->pending[++prediction->sequence % MAX_PENDING_MOVES] = move;
    client->stats.unacknowledged_moves++;
    prediction->position = after_move(prediction, move);
    prediction->last_move_walked = throttle > 0;
    prediction->facing = prediction->last_facing = facing;
    return true;
}

/* A player that stands sends one move to say so, and another only when it turns. */
static void send_gathered(struct sl_client *client)
{
    struct prediction *prediction = &client->prediction;
    struct pending_move move = gathered_move(prediction);
    if (move.throttle || prediction->last_move_walked ||
        prediction->facing != prediction->last_facing)
        sl_client_move(client, move.direction, move.throttle, prediction->facing);
    prediction->gathered_x = prediction->gathered_y = prediction->gathered_share = 0;
}

void sli_end_steering(struct sl_client *client)
{
    struct prediction *prediction = &client->prediction;
    if (!prediction->is_steered)
        return;
    send_gathered(client);
    prediction->input_x = prediction->input_y = 0;
    prediction->is_steered = prediction->last_move_walked = false;
}

void sli_predict_until(struct sl_client *client, double now_ms)
{
    struct prediction *prediction = &client->prediction;
    double elapsed_ms = now_ms - prediction->now_ms;
    prediction->now_ms = now_ms;
    if (!prediction->has_ack)
        return;
    fade(&prediction->blend, now_ms);
    if (!prediction->is_steered)
        return;
    double period_ms =
        tick_ms(client) * (prediction->waiting > MAX_WAITING_MOVES ? slowed_period : 1);
    double periods = fmin(elapsed_ms, period_ms + MAX_CATCH_UP_MS) / period_ms;
    while (periods > 0 && can_move(client)) {
        double room = 1 - prediction->gathered_share, share = fmin(periods, room);
        prediction->gathered_x += prediction->input_x * share;
        prediction->gathered_y += prediction->input_y * share;
        prediction->gathered_share += share;
        if (periods >= room)
            send_gathered(client);
        periods -= share;
    }
}

static uint16_t heading_of_degrees(float degrees)
{
    return isfinite(degrees) ? (uint16_t)lround(fmod(degrees, 360) * HEADING_TURN / 360) : 0;
}

void sl_client_steer(struct sl_client *client, float direction_deg, float throttle,
                     float facing_deg, double now_ms)
{
    struct prediction *prediction = &client->prediction;
    sli_predict_until(client, now_ms);
    uint16_t direction = heading_of_degrees(direction_deg);
    double length = throttle > 0 && isfinite(direction_deg) ? fmin(throttle, 1) : 0;
    prediction->input_x = length * heading_cosine(direction) / HEADING_SINE_ONE;
    prediction->input_y = length * heading_sine(direction) / HEADING_SINE_ONE;
    prediction->facing = heading_of_degrees(facing_deg);
    prediction->is_steered = true;
}

struct sl_pose sl_client_predicted_pose(const struct sl_client *client)
{
    const struct prediction *prediction = &client->prediction;
    if (!prediction->has_ack) {
        const struct sl_entity *own = sl_client_own(client);
        return own ? sl_client_pose_at_tick(client, own, client->stats.tick) : (struct sl_pose){0};
    }
    struct int_point at = after_move(prediction, gathered_move(prediction));
    double full_speed_m_s = metres((int32_t)prediction->stride) * client->game.welcome.tick_hz;
    return (struct sl_pose){
        .x = (float)(metres(at.x) + prediction->blend.x),
        .y = (float)(metres(at.y) + prediction->blend.y),
        .heading_deg = (float)prediction->facing * (360.0F / HEADING_TURN),
        .speed_m_s = (float)(full_speed_m_s * hypot(prediction->input_x, prediction->input_y)),
    };
}
