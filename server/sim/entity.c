#include <sim/entity.h>

#include "support.h"

struct entity *entity_find(const struct sim *sim, uint32_t id)
{
    struct entity *cached = sim->newest_by_id[id % ID_CACHE_SIZE];
    return cached && cached->state.id == id ? cached
                                            : hash_map_find(sim->entities_by_id, KEY_OF(id));
}

struct entity *entity_find_label(const struct sim *sim, const char *label)
{
    return hash_map_find(sim->entities_by_label, text_key(label));
}

void entity_set_position(struct entity *entity, struct vec2 position)
{
    entity->state.position = position;
    aoi_must(aoi_move(entity->scene->aoi, entity->state.aoi_handle, aoi_point(position)));
    entity_mark_changed(entity);
    if (entity->state.acked_move)
        entity_mark_dirty(entity, DIRTY_MOVE_ACK);
}

void entity_set_view(struct entity *entity, struct view_radii view)
{
    struct aoi_view circles = {.level_count = view.level_count, .margin = view.margin_m};
    memcpy(circles.radii, view.radii_m, sizeof circles.radii);
    aoi_must(aoi_set_view(entity->scene->aoi, entity->state.aoi_handle,
                          view.level_count > 0 ? &circles : NULL));
    entity->state.view = view;
    entity_mark_changed(entity);
}

bool entity_has_observer(const struct entity *entity)
{
    size_t count;
    aoi_must(aoi_observers(entity->scene->aoi, entity->state.aoi_handle, NULL, 0, &count));
    return count > 0;
}

void entity_want_seen(struct entity *entity, bool is_wanted)
{
    entity->wants_seen = is_wanted;
    if (entity_is_present(entity))
        bit_assign(&sim_of(entity)->wants_seen_slots, entity->state.slot, is_wanted);
}

void entity_mark_dirty(struct entity *entity, unsigned bits)
{
    if (!entity_is_present(entity))
        return;
    if (!entity->state.dirty)
        arrput(sim_of(entity)->dirty_slots, entity->state.slot);
    entity->state.dirty |= (uint16_t)bits;
    entity_show_to_sync(entity);
}
