#include "value_cache.h"

#include <float.h>

enum {
    ORDER_PROPERTY_GAP = 1,
    ORDER_INTEGER = 3,
    ORDER_TEXT_SIZE = 3,
    ORDER_STATUS = 1,
    ORDER_TICKS_LEFT = 4,
    AUDIENCE_BITS = 2,
    MAX_POOL_BYTES = 256 << 10,
};

void value_cache_init(struct value_cache *cache, const struct content *content)
{
    uint32_t place = 0;
    for (size_t i = 0; i < content->property_count; i++) {
        arrput(cache->welcome_places, place);
        place += content->properties[i].audience != AUDIENCE_SERVER;
    }
    ARRAY_COVER(cache->sent_bits, content->property_count + 1);
}

void value_cache_free(struct value_cache *cache)
{
    arrfree(cache->welcome_places);
    arrfree(cache->costs);
    arrfree(cache->sent_bits);
    arrfree(cache->pool.bytes);
}

void value_cache_clear(struct value_cache *cache)
{
    if (arrlenu(cache->pool.bytes) > 0)
        memset(cache->entries, 0, sizeof cache->entries);
    bits_clear(&cache->pool);
    arrclear(cache->costs);
}

void value_cache_trim(struct value_cache *cache)
{
    if (arrlenu(cache->pool.bytes) > MAX_POOL_BYTES)
        value_cache_clear(cache);
}

/* ---- One value ---- */

static void write_wide(struct bit_writer *out, uint64_t bits)
{
    bits_write(out, 1, 1);
    bits_write(out, (uint32_t)(bits >> 32), 32);
    bits_write(out, (uint32_t)bits, 32);
}

static void write_integer(struct bit_writer *out, int64_t integer)
{
    if (integer < INT32_MIN || integer > INT32_MAX) {
        write_wide(out, (uint64_t)integer);
        return;
    }
    bits_write(out, 0, 1);
    bits_write_signed(out, (int32_t)integer, ORDER_INTEGER);
}

/* As a single when that loses nothing. */
static void write_float(struct bit_writer *out, double number)
{
    if (fabs(number) > FLT_MAX || (double)(float)number != number) {
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        write_wide(out, bits);
        return;
    }
    uint32_t bits;
    memcpy(&bits, &(float){(float)number}, sizeof bits);
    bits_write(out, 0, 1);
    bits_write(out, bits, 32);
}

static void write_text(struct bit_writer *out, const char *text)
{
    uint32_t size = (uint32_t)strlen(text);
    bits_write_number(out, size, ORDER_TEXT_SIZE);
    bits_append(out, (const uint8_t *)text, size * 8);
}

static void write_value(struct bit_writer *out, enum property_type type, union property_value value)
{
    switch (type) {
    case PROPERTY_INT:
        write_integer(out, value.integer);
        break;
    case PROPERTY_FLOAT:
        write_float(out, value.number);
        break;
    case PROPERTY_BOOL:
        bits_write(out, value.integer != 0, 1);
        break;
    case PROPERTY_TEXT:
        write_text(out, value.text);
        break;
    }
}

/* ---- One part ---- */

static void note_cost(struct value_cache *cache, size_t property_index, size_t start_bits)
{
    size_t bit_count = bits_written(&cache->pool) - start_bits;
    arrput(cache->costs, ((struct value_cost){(uint32_t)property_index, (uint32_t)bit_count}));
}

static bool belongs_in_part(const struct entities *entities, const struct stored_property *stored,
                            enum audience audience, bool whole)
{
    const struct property *property = &entities->content->properties[stored->index];
    if (property->audience != audience)
        return false;
    return whole ? !property_is_default(property, stored->value)
                 : stored->changed_tick == entities->tick;
}

static void write_properties(struct value_cache *cache, const struct entities *entities,
                             uint32_t slot, enum audience audience, bool whole)
{
    const struct entity_state *state = world_entity(entities->world, slot);
    struct bit_writer *out = &cache->pool;
    uint32_t count = 0, next_place = 0;
    for (size_t i = 0; i < state->property_count; i++)
        count += belongs_in_part(entities, &state->properties[i], audience, whole);
    bits_write(out, 0, 1);
    bits_write(out, audience - AUDIENCE_OWNER, AUDIENCE_BITS);
    bits_write(out, whole, 1);
    bits_write_number(out, count, ORDER_COUNT);

    for (size_t i = 0; i < state->property_count; i++) {
        const struct stored_property *stored = &state->properties[i];
        if (!belongs_in_part(entities, stored, audience, whole))
            continue;
        size_t start_bits = bits_written(out);
        uint32_t place = cache->welcome_places[stored->index];
        bits_write_number(out, place - next_place, ORDER_PROPERTY_GAP);
        write_value(out, entities->content->properties[stored->index].type, stored->value);
        note_cost(cache, stored->index, start_bits);
        next_place = place + 1;
    }
}

static void write_statuses(struct value_cache *cache, const struct entities *entities,
                           uint32_t slot)
{
    struct bit_writer *out = &cache->pool;
    size_t count, start_bits = bits_written(out);
    const struct active_status *statuses = world_statuses(entities->world, slot, &count);
    bits_write(out, 1, 1);
    bits_write_number(out, (uint32_t)count, ORDER_COUNT);
    for (size_t i = 0; i < count; i++) {
        uint32_t end_tick = statuses[i].end_tick;
        bits_write_number(out, (uint32_t)(statuses[i].status - entities->content->statuses),
                          ORDER_STATUS);
        bits_write_number(out, end_tick > entities->tick ? end_tick - entities->tick : 1,
                          ORDER_TICKS_LEFT);
    }
    note_cost(cache, entities->content->property_count, start_bits);
}

/* ---- One record ---- */

static struct encoded_values encode(struct value_cache *cache, const struct entities *entities,
                                    const struct record *record)
{
    struct encoded_values values = {.offset_bytes = (uint32_t)arrlenu(cache->pool.bytes),
                                    .first_cost = (uint32_t)arrlenu(cache->costs)};
    uint32_t left = record->whole_groups | record->changed_groups;
    while (left) {
        uint32_t number = (uint32_t)__builtin_ctz(left), group = 1U << number;
        if (group == GROUP_STATUSES)
            write_statuses(cache, entities, record->slot);
        else
            write_properties(cache, entities, record->slot, AUDIENCE_OWNER + number,
                             record->whole_groups & group);
        left &= ~group;
        bits_write(&cache->pool, left != 0, 1);
    }
    values.bit_count = end_piece(&cache->pool, values.offset_bytes);
    values.cost_count = (uint32_t)arrlenu(cache->costs) - values.first_cost;
    return values;
}

struct encoded_values value_cache_find(struct value_cache *cache, const struct entities *entities,
                                       const struct record *record)
{
    uint64_t key =
        (uint64_t)record->slot << 16 | (uint64_t)record->whole_groups << 8 | record->changed_groups;
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    struct cached_values *entry = &cache->entries[key * golden_ratio >> (64 - VALUE_CACHE_BITS)];
    if (entry->key != key)
        *entry = (struct cached_values){key, encode(cache, entities, record)};
    return entry->values;
}

void value_cache_send(struct value_cache *cache, struct encoded_values values,
                      struct bit_packer *packer)
{
    pack_copy(packer, cache->pool.bytes + values.offset_bytes, values.bit_count);
    for (uint32_t i = values.first_cost; i < values.first_cost + values.cost_count; i++)
        cache->sent_bits[cache->costs[i].property_index] += cache->costs[i].bit_count;
}
