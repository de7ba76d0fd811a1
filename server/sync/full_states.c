#include "full_states.h"

#include <proto/heading.h>

#include "fields.h"

struct span {
    uint32_t offset, size;
};

struct scene_states {
    struct span visible;  /* in `fields` */
    struct span stealthy; /* in `stealthy_slots` */
};

static Sl__FullState describe(const struct entity_state *entity)
{
    Sl__FullState state = SL__FULL_STATE__INIT;
    state.id = entity->id;
    state.x = entity->position.x;
    state.y = entity->position.y;
    state.heading_deg = heading_to_degrees(entity->heading);
    state.speed_m_s = entity->speed_m_s;
    return state;
}

size_t full_state_bytes(const struct entity_state *entity)
{
    Sl__FullState state = describe(entity);
    return 2 + sl__full_state__get_packed_size(&state); /* after a tag and a length */
}

static struct span span_between(size_t start, size_t end)
{
    return (struct span){(uint32_t)start, (uint32_t)(end - start)};
}

static void encode_entity(struct full_states *states, const struct world *world, uint32_t slot)
{
    size_t start = arrlenu(states->fields);
    Sl__FullState state = describe(world_entity(world, slot));
    append_message_field(&states->fields, TAG_STATE, &state.base);
    states->spans[slot] = span_between(start, arrlenu(states->fields));
}

static bool is_stealthy(const struct entities *entities, uint32_t slot)
{
    if (!(entities->summaries[slot].filled_groups & GROUP_STATUSES))
        return false;
    size_t count;
    const struct active_status *statuses = world_statuses(entities->world, slot, &count);
    for (size_t i = 0; i < count; i++)
        if (statuses[i].status->stealth)
            return true;
    return false;
}

/* Those whom everyone may see come first, so that they are copied in one piece. */
static struct scene_states encode_scene(struct full_states *states, const struct entities *entities,
                                        struct slot_list slots)
{
    size_t start = arrlenu(states->fields), first_stealthy = arrlenu(states->stealthy_slots);
    for (size_t i = 0; i < slots.count; i++) {
        if (is_stealthy(entities, slots.slots[i]))
            arrput(states->stealthy_slots, slots.slots[i]);
        else
            encode_entity(states, entities->world, slots.slots[i]);
    }
    struct scene_states scene = {span_between(start, arrlenu(states->fields)),
                                 span_between(first_stealthy, arrlenu(states->stealthy_slots))};
    for (size_t i = first_stealthy; i < arrlenu(states->stealthy_slots); i++)
        encode_entity(states, entities->world, states->stealthy_slots[i]);
    return scene;
}

void full_states_encode(struct full_states *states, const struct entities *entities)
{
    const struct world *world = entities->world;
    ARRAY_RECYCLE(states->fields);
    arrclear(states->scenes);
    arrclear(states->stealthy_slots);
    ARRAY_COVER(states->spans, world_slot_limit(world));
    for (uint32_t index = 0; index < world_scene_limit(world); index++) {
        struct scene_states scene =
            encode_scene(states, entities, world_scene(world, index).entities);
        arrput(states->scenes, scene);
    }
}

void full_states_free(struct full_states *states)
{
    arrfree(states->fields);
    arrfree(states->spans);
    arrfree(states->scenes);
    arrfree(states->stealthy_slots);
}

static void append_span(const struct full_states *states, struct span span, uint8_t **out)
{
    append_bytes(out, states->fields + span.offset, span.size);
}

void full_states_append_known(const struct full_states *states, const struct replica_set *set,
                              uint8_t **out)
{
    for (uint32_t place = 0; place < set->told_count; place++) {
        uint32_t slot = replica_set_slot(set, place);
        if (slot != NO_SLOT)
            append_span(states, states->spans[slot], out);
    }
}

void full_states_append_scene(const struct full_states *states, const struct world *world,
                              uint32_t watcher_slot, uint8_t **out)
{
    struct scene_states scene = states->scenes[world_entity(world, watcher_slot)->scene_index];
    append_span(states, scene.visible, out);
    for (uint32_t i = 0; i < scene.stealthy.size; i++) {
        uint32_t slot = states->stealthy_slots[scene.stealthy.offset + i];
        if (slot == watcher_slot || world_may_see(world, watcher_slot, slot))
            append_span(states, states->spans[slot], out);
    }
}
