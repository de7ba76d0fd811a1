#include "moves.h"

#include <proto/heading.h>
#include <proto/point.h>

enum {
    PATIENCE_MS = 600, /* without progress, before it tries another way */
    MAX_TURN_DEG = 20,
    MAX_TURNS_PER_S = 30, /* well within the server's limit on messages */
    FASTEST_WALK_M_S = 10,
    SHORTEST_HOLD_MS = 300,
    LONGEST_HOLD_MS = 3000,
    HOLDS_PER_STOP = 6,
};

/* A mirror shows its own entity within 0.1 m. */
static const float ARRIVAL_M = 0.11F, PROGRESS_M = 0.25F;

uint32_t tick_after_ms(const struct mind *mind, const struct senses *senses, uint32_t delay_ms)
{
    return mind->tick + 1 + (uint32_t)((uint64_t)delay_ms * senses->welcome->tick_hz / 1000);
}

static void note_progress(struct mind *mind, const struct senses *senses)
{
    mind->checkpoint = senses->self.position;
    mind->checkpoint_tick = tick_after_ms(mind, senses, PATIENCE_MS);
}

/* A wall, a portal or death has ended its walk. */
static bool is_stuck(struct mind *mind, const struct senses *senses)
{
    if (vec2_distance(mind->checkpoint, senses->self.position) > PROGRESS_M)
        note_progress(mind, senses);
    return mind->tick > mind->checkpoint_tick;
}

static bool is_on_map(const struct senses *senses, struct vec2 point)
{
    return point.x >= 0 && point.x <= senses->scene_size_m.x && point.y >= 0 &&
           point.y <= senses->scene_size_m.y;
}

void walk_to(struct mind *mind, const struct senses *senses, struct vec2 destination)
{
    Sl__Point point = point_of_vec2(destination);
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_WALK_TO;
    intent.walk_to = &point;
    senses->send(senses->context, &intent);
    mind->is_walking = true;
    mind->destination = destination;
    note_progress(mind, senses);
}

void roam(struct mind *mind, const struct senses *senses, struct vec2 centre, float radius_m)
{
    if (mind->is_walking && vec2_distance(mind->destination, senses->self.position) > ARRIVAL_M &&
        !is_stuck(mind, senses))
        return;
    /* Bounded, for a scene that is a sliver of the disc. The next tick tries again. */
    for (int attempt = 0; attempt < 1000; attempt++) {
        struct vec2 point = rng_in_disc(&mind->rng, centre, radius_m);
        if (is_on_map(senses, point)) {
            walk_to(mind, senses, point);
            return;
        }
    }
}

void seek_portal(struct mind *mind, const struct senses *senses)
{
    if (!mind->is_walking || is_stuck(mind, senses))
        walk_to(mind, senses,
                senses->portals.centres[rng_below(&mind->rng, (uint32_t)senses->portals.count)]);
}

static float bounced_deg(const struct senses *senses, float heading_deg, float look_ahead_m)
{
    struct vec2 way = heading_direction(heading_from_degrees(heading_deg));
    struct vec2 ahead = vec2_add(senses->self.position, vec2_scale(way, look_ahead_m));
    if ((ahead.x < 0 && way.x < 0) || (ahead.x > senses->scene_size_m.x && way.x > 0))
        heading_deg = 180 - heading_deg;
    if ((ahead.y < 0 && way.y < 0) || (ahead.y > senses->scene_size_m.y && way.y > 0))
        heading_deg = -heading_deg;
    return fmodf(heading_deg, 360);
}

void steer(struct mind *mind, const struct senses *senses)
{
    uint32_t tick_hz = senses->welcome->tick_hz;
    uint32_t ticks_per_turn = (tick_hz + MAX_TURNS_PER_S - 1) / MAX_TURNS_PER_S;
    if (mind->tick % ticks_per_turn != 0)
        return;
    if (!mind->is_walking || is_stuck(mind, senses)) {
        mind->is_walking = true;
        mind->heading_deg = rng_between(&mind->rng, 0, 360);
        note_progress(mind, senses);
    }
    float turn_deg = rng_between(&mind->rng, -MAX_TURN_DEG, MAX_TURN_DEG);
    float look_ahead_m = (float)(FASTEST_WALK_M_S * ticks_per_turn) / (float)tick_hz;
    mind->heading_deg = bounced_deg(senses, mind->heading_deg + turn_deg, look_ahead_m);

    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_WALK_DEG;
    intent.walk_deg = mind->heading_deg;
    senses->send(senses->context, &intent);
}

void pilot(struct mind *mind, const struct senses *senses)
{
    bool was_walking = mind->is_walking;
    if (mind->tick >= mind->next_turn_tick) {
        uint32_t hold_ms =
            SHORTEST_HOLD_MS + rng_below(&mind->rng, LONGEST_HOLD_MS - SHORTEST_HOLD_MS);
        mind->next_turn_tick = tick_after_ms(mind, senses, hold_ms);
        mind->is_walking = rng_below(&mind->rng, HOLDS_PER_STOP) != 0;
        if (mind->is_walking)
            mind->heading_deg = rng_between(&mind->rng, 0, 360);
    }
    if (!mind->is_walking && !was_walking)
        return;
    Sl__MoveIntent move = SL__MOVE_INTENT__INIT;
    move.sequence = ++mind->move_sequence;
    move.direction = move.facing = heading_from_degrees(mind->heading_deg);
    if (mind->is_walking)
        move.has_direction_case = SL__MOVE_INTENT__HAS_DIRECTION_DIRECTION;
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_MOVE;
    intent.move = &move;
    senses->send(senses->context, &intent);
}
