#include <game/statuses.h>

#include "explain.h"

static const float fastest_m_s = 1e6F;

struct active_status *status_find(const struct entity *creature, const struct status *status)
{
    struct active_status *statuses = creature_of(creature)->statuses;
    for (size_t i = 0; i < arrlenu(statuses); i++)
        if (statuses[i].status == status)
            return &statuses[i];
    return NULL;
}

void statuses_refresh(struct entity *creature)
{
    struct creature *own = creature_of(creature);
    float speed_m_s = own->base_speed_m_s;
    bool is_hidden = false;
    own->is_stunned = false;
    for (size_t i = 0; i < arrlenu(own->statuses); i++) {
        const struct status *status = own->statuses[i].status;
        if (status->speed_percent != 100)
            speed_m_s = fminf(speed_m_s * (float)status->speed_percent / 100, fastest_m_s);
        own->is_stunned |= status->stun;
        is_hidden |= status->stealth;
    }
    if (own->is_stunned)
        timer_stop(&own->windup);
    movement_set_speed(creature, own->is_stunned || !is_alive(creature) ? 0 : speed_m_s);
    if (entity_is_present(creature))
        entity_set_hidden(creature, is_hidden);
}

/* ---- Time ---- */

/* Each pulse is rounded from the start, so that a period that is no whole number of ticks still
 * gives the right number of pulses. */
uint32_t status_next_pulse_tick(const struct sim *sim, const struct active_status *active)
{
    bool has_one = active->next_pulse_ms > 0 && active->next_pulse_ms <= active->duration_ms;
    return has_one ? active->start_tick + ticks_from_ms(sim, active->next_pulse_ms) : UINT32_MAX;
}

struct status_time status_time_left(const struct sim *sim, const struct active_status *active)
{
    uint64_t passed_ms = (uint64_t)(sim->tick - active->start_tick) * 1000 / sim->options.tick_hz;
    bool has_pulse = status_next_pulse_tick(sim, active) != UINT32_MAX;

    /* What is due, but has not happened yet, is 1 ms away. Both times move by as much, so that a
     * pulse which falls on the end still does. */
    uint32_t due_ms = has_pulse ? active->next_pulse_ms : active->duration_ms;
    if (passed_ms >= due_ms)
        passed_ms = due_ms ? due_ms - 1 : 0;
    return (struct status_time){active->status, (uint32_t)(active->duration_ms - passed_ms),
                                has_pulse ? (uint32_t)(active->next_pulse_ms - passed_ms) : 0};
}

static uint32_t earlier(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

void statuses_schedule(struct entity *creature)
{
    struct creature *own = creature_of(creature);
    const struct sim *sim = sim_of(creature);
    uint32_t due_tick = UINT32_MAX;
    for (size_t i = 0; i < arrlenu(own->statuses); i++)
        due_tick = earlier(due_tick, earlier(own->statuses[i].end_tick,
                                             status_next_pulse_tick(sim, &own->statuses[i])));
    if (due_tick == UINT32_MAX)
        timer_stop(&own->status);
    else if (due_tick != own->status.due_tick)
        timer_start(&own->status, creature, TIMER_STATUS, BEFORE_MOVING,
                    due_tick > sim->tick ? due_tick : sim->tick + 1);
}

/* ---- Giving and ending ---- */

static void take_effect(struct entity *creature)
{
    statuses_refresh(creature);
    statuses_schedule(creature);
    entity_mark_dirty(creature, DIRTY_STATUSES);
    if (entity_is_present(creature))
        entity_mark_changed(creature);
}

void status_restore(struct entity *creature, struct status_time time, struct actor source)
{
    const struct sim *sim = sim_of(creature);
    struct active_status *active = status_find(creature, time.status);
    if (!active)
        active = arraddnptr(creature_of(creature)->statuses, 1);
    *active =
        (struct active_status){.status = time.status,
                               .start_tick = sim->tick,
                               .end_tick = tick_after_ms(sim, time.left_ms),
                               .duration_ms = time.left_ms,
                               .next_pulse_ms = time.status->pulse_ms ? time.next_pulse_ms : 0,
                               .source = source};
    take_effect(creature);
}

void status_give(struct entity *creature, const struct status *status, struct actor source)
{
    EXPLAIN(NOTE_EVENT, creature, NULL, "%s has %s for %u ms", creature->state.name, status->name,
            status->duration_ms);
    status_restore(creature, (struct status_time){status, status->duration_ms, status->pulse_ms},
                   source);
}

void status_end(struct entity *creature, const struct status *status)
{
    struct active_status *active = status_find(creature, status);
    if (!active)
        return;
    EXPLAIN(NOTE_EVENT, creature, NULL, "%s's %s ends", creature->state.name, status->name);
    size_t place = (size_t)(active - creature_of(creature)->statuses);
    arrdel(creature_of(creature)->statuses, place);
    take_effect(creature);
}

static void end_each(struct entity *creature, bool (*is_meant)(const struct status *))
{
    for (size_t i = arrlenu(creature_of(creature)->statuses); i-- > 0;) {
        const struct status *status = creature_of(creature)->statuses[i].status;
        if (!is_meant || is_meant(status))
            status_end(creature, status);
    }
}

static bool is_stealth(const struct status *status)
{
    return status->stealth;
}

static bool is_harmful(const struct status *status)
{
    return status->side == SIDE_FOES;
}

bool statuses_include_harmful(const struct entity *creature)
{
    const struct active_status *statuses = creature_of(creature)->statuses;
    for (size_t i = 0; i < arrlenu(statuses); i++)
        if (is_harmful(statuses[i].status))
            return true;
    return false;
}

void statuses_end_all(struct entity *creature)
{
    end_each(creature, NULL);
}

void statuses_end_stealth(struct entity *creature)
{
    end_each(creature, is_stealth);
}

void statuses_end_harmful(struct entity *creature)
{
    end_each(creature, is_harmful);
}
