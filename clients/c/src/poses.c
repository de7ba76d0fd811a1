#include "poses.h"

#include "clock.h"
#include "table.h"

enum {
    FADE_MS = 100, /* a correction shrinks by a factor of e in this time */
    MAX_BLENDED_M = 8,
    STALE_MS = 500, /* one that was not drawn for this long has nothing to blend from */
};

void sli_fade(struct blend *blend, double now_ms)
{
    double left = exp(fmin(0, blend->at_ms - now_ms) / FADE_MS);
    *blend = (struct blend){blend->x * left, blend->y * left, now_ms};
}

void sli_absorb(struct blend *blend, double x, double y)
{
    blend->x -= x;
    blend->y -= y;
    if (!(hypot(blend->x, blend->y) <= MAX_BLENDED_M))
        blend->x = blend->y = 0;
}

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

static struct sl_point position_between(const struct sl_client *client,
                                        const union movement *movement, double tick)
{
    struct sl_point from = position_at(client, movement, (uint32_t)tick);
    struct sl_point to = position_at(client, movement, (uint32_t)tick + 1);
    float share = (float)(tick - floor(tick));
    return (struct sl_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

/* A correction is noticed here, not when it arrives, so an entity that is not drawn costs nothing.
 */
struct sl_pose sl_client_pose(struct sl_client *client, const struct sl_entity *shown,
                              double now_ms)
{
    struct entity *entity = (struct entity *)shown;
    double tick = fmin(fmax(0, sli_arriving_tick(client, now_ms)), UINT32_MAX - 1);
    struct sl_pose pose = sl_client_pose_at_tick(client, shown, (uint32_t)tick);
    struct sl_point at = position_between(client, &entity->movement, tick);
    struct entity_extras *extras = sli_extras(client, entity);
    if (!extras)
        return pose;

    bool is_fresh = extras->was_drawn && now_ms - extras->blend.at_ms < STALE_MS;
    struct sl_point was_at = is_fresh ? position_between(client, &extras->drawn, tick) : at;
    sli_fade(&extras->blend, now_ms);
    sli_absorb(&extras->blend, at.x - was_at.x, at.y - was_at.y);
    extras->drawn = entity->movement;
    extras->was_drawn = true;
    pose.x = at.x + (float)extras->blend.x;
    pose.y = at.y + (float)extras->blend.y;
    return pose;
}
