#include "status_pulses.h"

#include <game/combat.h>
#include <game/creatures.h>
#include <game/statuses.h>

#include "explain.h"

static struct active_status *find_due_pulse(const struct entity *creature)
{
    const struct sim *sim = sim_of(creature);
    struct active_status *statuses = creature_of(creature)->statuses;
    for (size_t i = 0; i < arrlenu(statuses); i++)
        if (status_next_pulse_tick(sim, &statuses[i]) <= sim->tick)
            return &statuses[i];
    return NULL;
}

static void pulse(struct entity *creature, struct active_status *active)
{
    const struct status *status = active->status;
    struct actor source = active->source;
    bool overflows = status->pulse_ms > UINT32_MAX - active->next_pulse_ms;
    active->next_pulse_ms = overflows ? 0 : active->next_pulse_ms + status->pulse_ms;

    EXPLAIN(NOTE_EVENT, creature, NULL, "%s's %s pulses", creature->state.name, status->name);
    if (status->damage && combat_can_be_hurt(creature))
        combat_damage(source, creature, status->damage);
    if (status->heal && is_alive(creature))
        combat_heal(source, creature, status->heal);
}

/* A pulse can end other statuses, or kill, so the list is searched afresh after each. */
void statuses_pulse(struct entity *creature)
{
    struct creature *own = creature_of(creature);
    if (entity_is_present(creature)) {
        for (struct active_status *due; (due = find_due_pulse(creature));)
            pulse(creature, due);
        for (size_t i = arrlenu(own->statuses); i-- > 0;)
            if (own->statuses[i].end_tick <= sim_of(creature)->tick)
                status_end(creature, own->statuses[i].status);
    }
    statuses_schedule(creature);
}
