#include <sim/hiding.h>

#include <assert.h>

#include <sim/entity.h>

#include "support.h"

static void ask_aoi_again(struct entity *entity)
{
    aoi_must(aoi_refresh(entity->scene->aoi, entity->state.aoi_handle));
    entity_show_to_sync(entity);
}

bool entity_is_hidden(const struct entity *entity)
{
    return bit_is_set(sim_of(entity)->hidden_slots, entity->state.slot);
}

void entity_set_hidden(struct entity *entity, bool is_hidden)
{
    struct sim *sim = sim_of(entity);
    if (is_hidden == entity_is_hidden(entity))
        return;
    assert(sim->options.allows_hiding);
    bit_assign(&sim->hidden_slots, entity->state.slot, is_hidden);
    sim->hidden_count = is_hidden ? sim->hidden_count + 1 : sim->hidden_count - 1;
    ask_aoi_again(entity);
}

void entity_set_team(struct entity *entity, uint32_t team)
{
    entity->team = team;
    if (entity_is_present(entity) && sim_of(entity)->hidden_count > 0)
        ask_aoi_again(entity);
}

/* This runs for every pair, so the usual answer comes from one bit, without touching an entity. */
bool hiding_allows_sight(void *sim, uint64_t watcher_slot, uint64_t target_slot)
{
    const struct sim *of = sim;
    if (!bit_is_set(of->hidden_slots, (uint32_t)target_slot) || watcher_slot == target_slot)
        return true;
    uint32_t team = of->slots[target_slot]->team;
    return team != 0 && team == of->slots[watcher_slot]->team;
}
