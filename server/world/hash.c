/* The state hash, which journals of format 2 hold. It covers what a player could observe, and
 * nothing of how the server keeps it, so the insides are free to change.
 *
 *   hash = H(tick, the sum of H(entity) over all entities, each message in order)
 *
 * A sum needs no order of entities. Each value is added by itself, as little-endian words, so that
 * neither padding nor an address reaches the hash. */
#include <world/world.h>

#include <xxhash.h>

#include "state.h"

#define ADD_WORDS(words, ...)                                                                      \
    add_words(words, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void add_words(uint32_t **words, const uint32_t *more, size_t count)
{
    memcpy(arraddnptr(*words, count), more, count * sizeof *more);
}

static void add_long(uint32_t **words, uint64_t value)
{
    ADD_WORDS(words, (uint32_t)value, (uint32_t)(value >> 32));
}

static void add_text(uint32_t **words, const char *text)
{
    add_long(words, XXH3_64bits(text, strlen(text)));
}

static uint64_t hash_and_clear(uint32_t *words)
{
    uint64_t hash = XXH3_64bits(words, arrlenu(words) * sizeof *words);
    arrclear(words);
    return hash;
}

static uint32_t bits_of(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void add_properties(uint32_t **words, const struct content *content,
                           const struct entity_state *state)
{
    for (size_t i = 0; i < state->property_count; i++) {
        struct stored_property stored = state->properties[i];
        const struct property *property = &content->properties[stored.index];
        if (property_values_are_equal(property, stored.value, property->default_value))
            continue;
        ADD_WORDS(words, stored.index);
        if (property->type == PROPERTY_TEXT)
            add_text(words, stored.value.text);
        else
            add_long(words, (uint64_t)stored.value.integer); /* or the bits of a float */
    }
}

static void add_entity(uint32_t **words, const struct content *content, const struct entity *entity)
{
    const struct entity_state *state = &entity->state;
    ADD_WORDS(words, state->id, state->kind, (uint32_t)(plan_of(entity) - content->scenes),
              bits_of(state->position.x), bits_of(state->position.y), state->heading,
              bits_of(state->speed_m_s), state->hp, state->max_hp, state->look);
    add_text(words, state->name);
    for (uint32_t i = 0; i < state->view.level_count; i++)
        ADD_WORDS(words, bits_of(state->view.radii_m[i]));
    add_properties(words, content, state);

    const struct active_status *statuses =
        is_creature(entity) ? creature_of(entity)->statuses : NULL;
    for (size_t i = 0; i < arrlenu(statuses); i++)
        ADD_WORDS(words, (uint32_t)(statuses[i].status - content->statuses), statuses[i].end_tick);
}

static void add_message(uint32_t **words, const struct world_message *message)
{
    add_long(words, XXH3_64bits(message->encoded.data, message->encoded.size));
    for (size_t i = 0; i < message->addressee_count; i++)
        ADD_WORDS(words, message->addressee_ids[i]);
}

uint64_t world_hash(const struct world *world)
{
    const struct sim *sim = world->game->sim;
    uint32_t *words = NULL;
    uint64_t sum = 0;
    for (size_t slot = 0; slot < arrlenu(sim->slots); slot++) {
        if (!sim->slots[slot] || sim->slots[slot]->state.removed)
            continue;
        add_entity(&words, world->game->content, sim->slots[slot]);
        sum += hash_and_clear(words);
    }
    ADD_WORDS(&words, sim->tick);
    add_long(&words, sum);
    for (size_t i = 0; i < arrlenu(sim->log.messages); i++)
        add_message(&words, &sim->log.messages[i]);
    uint64_t hash = hash_and_clear(words);
    arrfree(words);
    return hash;
}
