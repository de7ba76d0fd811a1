#include <sim/sim.h>

#include "support.h"

struct sim *sim_create(const struct sim_options *options)
{
    struct sim *sim = allocate_zeroed(1, sizeof *sim);
    sim->options = *options;
    for (uint32_t i = 0; i < options->property_count; i++)
        if (options->properties[i].regen_per_s != 0)
            arrput(sim->regenerating_properties, i);
    return sim;
}

static void clear_dirty_bits(struct sim *sim)
{
    for (size_t i = 0; i < arrlenu(sim->dirty_slots); i++) {
        struct entity *entity = sim->slots[sim->dirty_slots[i]];
        entity->state.dirty = 0;
        properties_drop_defaults(entity);
    }
    arrclear(sim->dirty_slots);
}

void sim_begin_tick(struct sim *sim)
{
    clear_dirty_bits(sim);
    for (size_t i = 0; i < arrlenu(sim->notable_slots); i++)
        sim->notable_slots[i] = 0;
    entities_forget_removed(sim);
    scenes_forget_last_tick(sim);
    message_log_clear(&sim->log);
    sim->tick++;
}

void sim_advance(struct sim *sim)
{
    timers_fire(sim, BEFORE_MOVING);
    movement_advance(sim);
    timers_fire(sim, AFTER_MOVING);
    properties_regenerate(sim);
}

static void update_aoi(struct scene *scene)
{
    struct sim *sim = scene->sim;
    /* The first updates after the last change clear its events, and give back memory. */
    const uint32_t settling_ticks = 32;
    scene->idle_ticks = arrlenu(scene->changed_slots)
                            ? 0
                            : scene->idle_ticks + (scene->idle_ticks < settling_ticks);
    if (scene->idle_ticks == settling_ticks)
        return;
    aoi_must(aoi_update(scene->aoi));

    size_t count;
    const struct aoi_event *events = aoi_events(scene->aoi, &count);
    sim->totals.aoi_events += count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)events[i].target_user;
        if (bit_is_set(sim->wants_seen_slots, slot) && events[i].old_level == 0 &&
            sim->slots[slot]->wants_seen)
            CALL_HOOK(sim, seen, sim->slots[slot]);
    }
}

void sim_end_tick(struct sim *sim)
{
    message_log_finish(&sim->log);
    for (size_t i = 0; i < arrlenu(sim->scenes); i++)
        if (sim->scenes[i])
            update_aoi(sim->scenes[i]);
}

void sim_destroy(struct sim *sim)
{
    for (size_t i = 0; i < arrlenu(sim->scenes); i++)
        if (sim->scenes[i] && !sim->scenes[i]->is_closed)
            scene_close(sim->scenes[i]);
    sim_begin_tick(sim);

    timers_free(sim);
    message_log_free(&sim->log);
    arrfree(sim->scenes);
    arrfree(sim->slots);
    arrfree(sim->free_slots);
    arrfree(sim->vacated_slots);
    arrfree(sim->dirty_slots);
    arrfree(sim->moving_slots);
    arrfree(sim->hidden_slots);
    arrfree(sim->wants_seen_slots);
    arrfree(sim->notable_slots);
    arrfree(sim->regenerating_properties);
    arrfree(sim->regenerating);
    arrfree(sim->hits);
    arrfree(sim->found);
    arrfree(sim->mover_slots);
    free(sim);
}
