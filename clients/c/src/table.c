#include "table.h"

#include "errors.h"
#include "queue.h"

enum {
    FIRST_CAPACITY = 4
};

static uint32_t slot_mask(const struct table *table)
{
    return table->capacity * 2 - 1;
}

/* Fibonacci hashing, since ids come in runs. */
static uint32_t home_slot(const struct table *table, uint32_t id)
{
    return (uint32_t)(id * UINT64_C(0x9e3779b97f4a7c15) >> 32) & slot_mask(table);
}

/* The slot that has the id, or the empty one where it would go. */
static struct index_slot *probe(const struct table *table, uint32_t id)
{
    uint32_t at = home_slot(table, id);
    while (table->slots[at].place_plus_1 && table->slots[at].id != id)
        at = (at + 1) & slot_mask(table);
    return &table->slots[at];
}

static void index_place(struct table *table, uint32_t place)
{
    uint32_t id = table->entities[place].shown.id;
    *probe(table, id) = (struct index_slot){id, place + 1};
}

/* Moves later slots back into the hole wherever a probe would otherwise stop short of them. */
static void unindex(struct table *table, uint32_t id)
{
    uint32_t mask = slot_mask(table), hole = (uint32_t)(probe(table, id) - table->slots);
    for (uint32_t at = (hole + 1) & mask; table->slots[at].place_plus_1; at = (at + 1) & mask) {
        if (((at - home_slot(table, table->slots[at].id)) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole].place_plus_1 = 0;
}

static bool grow(struct sl_client *client)
{
    struct table *table = &client->table;
    uint32_t capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY;
    struct index_slot *slots = calloc(capacity, 2 * sizeof *slots);
    struct entity *entities = slots ? realloc(table->entities, capacity * sizeof *entities) : NULL;
    if (!entities) {
        free(slots);
        return sli_break(client, "out of memory");
    }
    free(table->slots);
    table->entities = entities;
    table->slots = slots;
    table->capacity = capacity;
    for (uint32_t place = 0; place < table->count; place++)
        index_place(table, place);
    return true;
}

struct entity *sli_find(const struct sl_client *client, uint32_t id)
{
    const struct table *table = &client->table;
    uint32_t place_plus_1 = table->count ? probe(table, id)->place_plus_1 : 0;
    return place_plus_1 ? &table->entities[place_plus_1 - 1] : NULL;
}

struct entity *sli_add(struct sl_client *client, const struct entity *entity)
{
    struct table *table = &client->table;
    if (table->count == table->capacity && !grow(client))
        return NULL;
    table->entities[table->count] = *entity;
    index_place(table, table->count);
    return &table->entities[table->count++];
}

struct entity_extras *sli_extras(struct sl_client *client, struct entity *entity)
{
    if (!entity->extras)
        entity->extras = sli_allocate(client, 1, sizeof *entity->extras);
    return entity->extras;
}

void sli_free_value(struct sl_value value)
{
    if (value.type == SL_VALUE_TEXT)
        free((char *)value.text);
}

static void free_entity(struct entity *entity)
{
    free((char *)entity->shown.name);
    if (!entity->extras)
        return;
    const struct held_value *values = (const struct held_value *)entity->extras->values.bytes;
    for (size_t i = 0; i < entity->extras->values.size / sizeof *values; i++)
        sli_free_value(values[i].value);
    sli_free_buffer(&entity->extras->values);
    sli_free_buffer(&entity->extras->statuses);
    free(entity->extras);
}

void sli_remove(struct sl_client *client, uint32_t place)
{
    struct table *table = &client->table;
    struct entity *entity = &table->entities[place];
    sli_emit_about(client, SL_EVENT_LEAVE, entity, 0);
    unindex(table, entity->shown.id);
    free_entity(entity);
    if (place != --table->count) {
        *entity = table->entities[table->count];
        index_place(table, place);
    }
}

void sli_remove_all(struct sl_client *client)
{
    while (client->table.count > 0)
        sli_remove(client, client->table.count - 1);
}

void sli_free_table(struct table *table)
{
    for (uint32_t place = 0; place < table->count; place++)
        free_entity(&table->entities[place]);
    free(table->entities);
    free(table->slots);
    sli_free_buffer(&table->leaving);
}

uint32_t sl_client_entity_count(const struct sl_client *client)
{
    return client->table.count;
}

const struct sl_entity *sl_client_entity_at(const struct sl_client *client, uint32_t index)
{
    return index < client->table.count ? &client->table.entities[index].shown : NULL;
}

const struct sl_entity *sl_client_find(const struct sl_client *client, uint32_t id)
{
    return (const struct sl_entity *)sli_find(client, id);
}

const struct sl_entity *sl_client_own(const struct sl_client *client)
{
    return sl_client_find(client, client->scene.own_id);
}
