#include "poses.h"

#include "clock.h"
#include "table.h"

enum {
    JUMP_M = 15 /* further than this in one tick is a teleport, and is drawn as one */
};

/* A tick is drawn this long after its frame is due, in case that is late. */
static const double jitter_ticks = 0.3;

uint16_t sli_heading_of(double x, double y)
{
    const double turn_rad = 6.283185307179586;
    return (uint16_t)lround(atan2(y, x) / turn_rad * HEADING_TURN);
}

static struct sl_point position_at(const struct sl_client *client, const union movement *movement,
                                   uint32_t tick)
{
    if (gets_full_states(client))
        return (struct sl_point){movement->full.x, movement->full.y};
    struct motion_context context = context_at(client, LEVEL_NEAR, tick);
    struct int_point at = motion_expected(&movement->baseline, &context);
    float quantum_m = client->game.welcome.quantum_m;
    return (struct sl_point){(float)at.x * quantum_m, (float)at.y * quantum_m};
}

struct sl_pose sl_client_pose_at_tick(const struct sl_client *client,
                                      const struct sl_entity *entity, uint32_t tick)
{
    const union movement *movement = &((const struct entity *)entity)->movement;
    if (gets_full_states(client))
        return movement->full;
    const struct motion *motion = &movement->baseline;
    const struct sl_welcome *welcome = &client->game.welcome;
    struct sl_point at = position_at(client, movement, tick);
    uint16_t heading = motion->gait == MOTION_ALONG_LEG
                           ? sli_heading_of(motion->leg.x, motion->leg.y)
                           : motion->heading;
    float tick_m = (float)motion->speed / MOTION_SPEED_SCALE * welcome->quantum_m;
    return (struct sl_pose){at.x, at.y, (float)heading * (360.0F / HEADING_TURN),
                            motion_is_at_rest(motion, tick) ? 0 : tick_m * (float)welcome->tick_hz};
}

/* Goes from where the entity was at one tick to where it was at the next, so it is drawn on its
 * true path and never overshoots a turn. An entity that is not drawn costs nothing. */
struct sl_pose sl_client_pose(struct sl_client *client, const struct sl_entity *entity,
                              double now_ms)
{
    struct entity *stored = (struct entity *)entity;
    double time = fmin(fmax(1, sli_arriving_tick(client, now_ms) - jitter_ticks), UINT32_MAX);
    uint32_t tick = (uint32_t)time;
    struct sl_pose pose = sl_client_pose_at_tick(client, entity, tick);
    if (!sli_extras(client, stored))
        return pose;

    struct drawn_tick *drawn = &stored->extras->drawn;
    if (drawn->tick != tick) {
        bool follows_on = drawn->tick && drawn->tick == tick - 1;
        drawn->from = follows_on ? drawn->to : position_at(client, &stored->movement, tick - 1);
        drawn->to = (struct sl_point){pose.x, pose.y};
        drawn->tick = tick;
        if (hypotf(drawn->to.x - drawn->from.x, drawn->to.y - drawn->from.y) > JUMP_M)
            drawn->from = drawn->to;
    }
    float share = (float)(time - tick);
    pose.x = drawn->from.x + (drawn->to.x - drawn->from.x) * share;
    pose.y = drawn->from.y + (drawn->to.y - drawn->from.y) * share;
    return pose;
}
