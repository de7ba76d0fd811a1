#include "full_states.h"

#include <proto/heading.h>

#include "fields.h"
#include "slots.h"

enum {
    SAMPLES_IN_SCENE = 200
};

struct span {
    uint32_t offset, size;
};

static void append_state(uint8_t **out, const struct entity_state *entity)
{
    Sl__FullState state = SL__FULL_STATE__INIT;
    state.id = entity->id;
    state.x = entity->position.x;
    state.y = entity->position.y;
    state.heading_deg = heading_to_degrees(entity->heading);
    state.speed_m_s = entity->speed_m_s;
    append_message_field(out, TAG_STATE, &state.base);
}

static struct span span_since(const struct full_states *states, size_t offset)
{
    return (struct span){(uint32_t)offset, (uint32_t)(arrlenu(states->fields) - offset)};
}

void full_states_encode(struct full_states *states, const struct world *world)
{
    arrclear(states->fields);
    arrclear(states->scene_spans);
    COVER_SLOTS(states->spans, world);
    for (size_t index = 0; index < world_content(world)->scene_count; index++) {
        struct slot_list entities = world_scene(world, index).entities;
        size_t scene_offset = arrlenu(states->fields);
        for (size_t i = 0; i < entities.count; i++) {
            size_t offset = arrlenu(states->fields);
            append_state(&states->fields, world_entity(world, entities.slots[i]));
            states->spans[entities.slots[i]] = span_since(states, offset);
        }
        arrput(states->scene_spans, span_since(states, scene_offset));
    }
}

void full_states_free(struct full_states *states)
{
    arrfree(states->fields);
    arrfree(states->spans);
    arrfree(states->scene_spans);
}

static void append_span(const struct full_states *states, struct span span, uint8_t **out)
{
    append_bytes(out, states->fields + span.offset, span.size);
}

void full_states_append_known(const struct full_states *states, const struct roster *roster,
                              uint8_t **out)
{
    for (uint32_t place = 0; place < roster->told_count; place++)
        if (roster->pairs[place].level != LEVEL_UNSEEN)
            append_span(states, states->spans[roster_slot(roster, place)], out);
}

void full_states_append_scene(const struct full_states *states, uint32_t scene_index, uint8_t **out)
{
    append_span(states, states->scene_spans[scene_index], out);
}

double full_states_mean_bytes(const struct world *world)
{
    uint8_t *sample = NULL;
    size_t count = 0;
    for (size_t index = 0; index < world_content(world)->scene_count; index++) {
        struct slot_list entities = world_scene(world, index).entities;
        for (size_t i = 0; i < entities.count; i += entities.count / SAMPLES_IN_SCENE + 1, count++)
            append_state(&sample, world_entity(world, entities.slots[i]));
    }
    double mean_bytes = count ? (double)arrlenu(sample) / (double)count : 0;
    arrfree(sample);
    return mean_bytes;
}
