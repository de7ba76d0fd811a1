#include "clock.h"

#include "errors.h"
#include "output.h"
#include "wire.h"

enum {
    PING_INTERVAL_MS = 2000,
    JUMP_MS = 500, /* a clock that is further off than this is set, not eased */
};

/* Delay only ever makes an arrival late, so an early one says more than a late one. */
static const double early_gain = 0.5, late_gain = 0.1;
static const double max_slew = 0.1; /* how much faster or slower the clock runs to catch up */
static const double rtt_gain = 0.125;

struct pong {
    uint32_t id, tick, since_tick_us;
};

static const struct wire_slot pong_slots[] = {
    [1] = SLOT(AS_U32, struct pong, id),
    [2] = SLOT(AS_U32, struct pong, tick),
    [3] = SLOT(AS_U32, struct pong, since_tick_us),
};

static double origin_at(const struct clock *clock, double now_ms)
{
    double reach_ms = max_slew * fmax(0, now_ms - clock->origin_at_ms);
    return clock->origin_ms +
           fmax(-reach_ms, fmin(clock->target_origin_ms - clock->origin_ms, reach_ms));
}

void sli_note_arrival(struct sl_client *client, double tick, double now_ms)
{
    struct clock *clock = &client->clock;
    double origin_ms = now_ms - tick * tick_ms(client);
    clock->origin_ms = origin_at(clock, now_ms);
    clock->origin_at_ms = now_ms;
    if (!clock->is_set || fabs(origin_ms - clock->origin_ms) > JUMP_MS)
        clock->origin_ms = clock->target_origin_ms = origin_ms;
    double late_ms = origin_ms - clock->target_origin_ms;
    clock->target_origin_ms += late_ms * (late_ms < 0 ? early_gain : late_gain);
    clock->is_set = true;
}

/* A ping's id is the time at which it was sent, in microseconds that wrap, and never 0. */
static uint32_t ping_id(double now_ms)
{
    return (uint32_t)(int64_t)fmod(now_ms * 1000, 0x1p32) | 1;
}

void sli_ping_if_due(struct sl_client *client, double now_ms)
{
    struct clock *clock = &client->clock;
    if (clock->has_pinged && now_ms - clock->pinged_at_ms < PING_INTERVAL_MS)
        return;
    clock->has_pinged = true;
    clock->pinged_at_ms = now_ms;
    struct writer writer = sli_begin(client, BODY_PING);
    sli_put_varint(&writer, 1, ping_id(now_ms));
    sli_finish(&writer);
}

void sli_apply_pong(struct sl_client *client, struct sl_bytes encoded, double now_ms)
{
    struct pong pong = {0};
    if (!sli_wire_decode(encoded, (struct wire_layout)LAYOUT(pong_slots), &pong, NULL)) {
        sli_violate(client, "a pong that cannot be decoded");
        return;
    }
    if (!client->clock.has_pinged)
        return;
    double rtt_ms = (ping_id(now_ms) - pong.id) / 1000.0, *smoothed_ms = &client->stats.rtt_ms;
    *smoothed_ms += (rtt_ms - *smoothed_ms) * (*smoothed_ms > 0 ? rtt_gain : 1);
    sli_note_arrival(client, pong.tick + pong.since_tick_us / 1000.0 / tick_ms(client), now_ms);
}

double sli_arriving_tick(const struct sl_client *client, double now_ms)
{
    return client->clock.is_set ? (now_ms - origin_at(&client->clock, now_ms)) / tick_ms(client)
                                : 0;
}

double sl_client_server_tick(const struct sl_client *client, double now_ms)
{
    return sli_arriving_tick(client, now_ms + client->stats.rtt_ms / 2);
}
