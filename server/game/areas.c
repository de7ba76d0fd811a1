#include "areas.h"

#include "effects.h"

/* UINT32_MAX when none is left. Each is rounded from the start, as a status's is. */
static uint32_t next_pulse_tick(const struct entity *area)
{
    const struct effect *own = effect_of(area);
    bool has_one = own->next_pulse_ms > 0 && own->next_pulse_ms <= own->state.skill->linger_ms;
    return has_one ? own->start_tick + ticks_from_ms(sim_of(area), own->next_pulse_ms) : UINT32_MAX;
}

static void schedule(struct entity *area)
{
    struct effect *own = effect_of(area);
    uint32_t pulse_tick = next_pulse_tick(area);
    timer_start(&own->timer, area, TIMER_AREA, AFTER_MOVING,
                pulse_tick < own->state.end_tick ? pulse_tick : own->state.end_tick);
}

void area_leave_behind(const struct strike *strike)
{
    const struct skill *skill = strike->skill;
    if (skill->linger_ms == 0 || skill->shape == SKILL_SINGLE)
        return;
    struct entity *area = effect_create(strike, KIND_AREA);
    effect_of(area)->state.end_tick = tick_after_ms(sim_of(area), skill->linger_ms);
    effect_of(area)->next_pulse_ms = skill->pulse_ms;
    schedule(area);
}

void area_pulse(struct entity *area)
{
    struct effect *own = effect_of(area);
    uint32_t tick = sim_of(area)->tick, pulse_ms = own->state.skill->pulse_ms;
    while (next_pulse_tick(area) <= tick) {
        bool overflows = pulse_ms > UINT32_MAX - own->next_pulse_ms;
        own->next_pulse_ms = overflows ? 0 : own->next_pulse_ms + pulse_ms;
        struct strike strike = effect_strike(area);
        strike_area(&strike);
    }
    if (tick < own->state.end_tick)
        schedule(area);
    else
        entity_destroy(area);
}
