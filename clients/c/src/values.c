#include "values.h"

#include "errors.h"
#include "queue.h"
#include "table.h"

enum {
    AUDIENCE_OWNER = 0, /* the others are levels */
    AUDIENCE_BITS = 2,
    ORDER_PROPERTY_GAP = 1,
    ORDER_INT = 3,
    ORDER_TEXT_SIZE = 3,
    ORDER_STATUS = 1,
    ORDER_TICKS_LEFT = 4,
};

static bool is_in_audience(const struct sl_client *client, const struct sl_entity *entity,
                           uint32_t audience)
{
    return audience == AUDIENCE_OWNER ? entity->id == client->scene.own_id
                                      : track_of_level(entity->level) < audience;
}

static size_t held_count(const struct entity *entity)
{
    return entity->extras ? entity->extras->values.size / sizeof(struct held_value) : 0;
}

static struct held_value *held_at(const struct entity *entity, size_t index)
{
    return (struct held_value *)entity->extras->values.bytes + index;
}

static struct held_value *find_held(const struct entity *entity, uint32_t property_id)
{
    for (size_t i = 0; i < held_count(entity); i++)
        if (held_at(entity, i)->property_id == property_id)
            return held_at(entity, i);
    return NULL;
}

static void drop_held(struct entity *entity, size_t index)
{
    sli_free_value(held_at(entity, index)->value);
    entity->extras->values.size -= sizeof(struct held_value);
    memmove(held_at(entity, index), held_at(entity, index + 1),
            (held_count(entity) - index) * sizeof(struct held_value));
}

void sli_forget_hidden_values(const struct sl_client *client, struct entity *entity)
{
    if (!entity->extras)
        return;
    entity->extras->statuses.size = 0;
    for (size_t i = held_count(entity); i-- > 0;) {
        uint32_t audience = client->game.properties[held_at(entity, i)->property_id].audience;
        if (!is_in_audience(client, &entity->shown, audience))
            drop_held(entity, i);
    }
}

static void reset_audience(struct sl_client *client, struct entity *entity, uint32_t audience)
{
    for (uint32_t id = 0; id < client->game.welcome.property_count; id++) {
        const struct held_value *held =
            client->game.properties[id].audience == audience ? find_held(entity, id) : NULL;
        if (held) {
            drop_held(entity, (size_t)(held - held_at(entity, 0)));
            sli_emit_about(client, SL_EVENT_PROPERTY, entity, id);
        }
    }
}

static uint64_t read_64_bits(struct bit_reader *reader)
{
    uint64_t high = bits_read(reader, BITS_IN_WORD);
    return high << BITS_IN_WORD | bits_read(reader, BITS_IN_WORD);
}

static double read_float(struct bit_reader *reader)
{
    union {
        uint32_t short_bits;
        float single;
        uint64_t long_bits;
        double whole;
    } number;
    if (bits_read(reader, 1)) {
        number.long_bits = read_64_bits(reader);
        return number.whole;
    }
    number.short_bits = bits_read(reader, BITS_IN_WORD);
    return number.single;
}

/* NULL, with the reader failed, when it cannot be read. */
static char *read_text(struct sl_client *client, struct bit_reader *reader)
{
    uint32_t size = bits_read_number(reader, ORDER_TEXT_SIZE);
    char *text = size <= reader->source.size ? sli_allocate(client, (size_t)size + 1, 1) : NULL;
    if (!text)
        bits_fail(reader);
    for (uint32_t i = 0; text && i < size; i++)
        text[i] = (char)bits_read(reader, 8);
    return text;
}

static struct sl_value read_value(struct sl_client *client, struct bit_reader *reader,
                                  uint32_t type)
{
    struct sl_value value = {.type = type, .text = ""};
    if (type == SL_VALUE_INT && bits_read(reader, 1))
        value.number = (double)(int64_t)read_64_bits(reader);
    else if (type == SL_VALUE_INT)
        value.number = bits_read_signed(reader, ORDER_INT);
    else if (type == SL_VALUE_FLOAT)
        value.number = read_float(reader);
    else if (type == SL_VALUE_BOOL)
        value.number = bits_read(reader, 1);
    else if (type == SL_VALUE_TEXT)
        value.text = read_text(client, reader);
    else
        bits_fail(reader);
    return value;
}

static void read_property(struct sl_client *client, struct bit_reader *reader,
                          struct entity *entity, uint32_t id)
{
    struct sl_value value =
        read_value(client, reader, client->game.properties[id].default_value.type);
    struct held_value *held = reader->failed ? NULL : find_held(entity, id);
    if (held)
        sli_free_value(held->value);
    else if (!reader->failed && sli_extras(client, entity))
        held = sli_extend(client, &entity->extras->values, sizeof *held);
    if (!held) {
        sli_free_value(value);
        return;
    }
    *held = (struct held_value){id, value};
    sli_emit_about(client, SL_EVENT_PROPERTY, entity, id);
}

static bool read_properties(struct sl_client *client, struct bit_reader *reader,
                            struct entity *entity)
{
    uint32_t audience = bits_read(reader, AUDIENCE_BITS);
    if (!reader->failed && !is_in_audience(client, &entity->shown, audience))
        return sli_violate(client, "entity %u came with values of audience %u at level %u",
                           entity->shown.id, audience, entity->shown.level);
    if (bits_read(reader, 1))
        reset_audience(client, entity, audience);
    uint64_t id = 0;
    for (uint32_t count = bits_read_number(reader, ORDER_COUNT); count && !reader->failed;
         count--) {
        id += bits_read_number(reader, ORDER_PROPERTY_GAP);
        if (id >= client->game.welcome.property_count ||
            client->game.properties[id].audience != audience)
            return sli_violate(client, "a value of an unknown property, or in the wrong audience");
        read_property(client, reader, entity, (uint32_t)id++);
    }
    return true;
}

static bool read_statuses(struct sl_client *client, struct bit_reader *reader,
                          struct entity *entity)
{
    if (entity->shown.level != LEVEL_NEAR)
        return sli_violate(client, "entity %u came with statuses at level %u", entity->shown.id,
                           entity->shown.level);
    if (!sli_extras(client, entity))
        return false;
    entity->extras->statuses.size = 0;
    for (uint32_t count = bits_read_number(reader, ORDER_COUNT); count && !reader->failed;
         count--) {
        uint32_t id = bits_read_number(reader, ORDER_STATUS);
        uint32_t ticks_left = bits_read_number(reader, ORDER_TICKS_LEFT);
        if (id >= client->game.welcome.status_count)
            return sli_violate(client, "entity %u came with an unknown status", entity->shown.id);
        struct sl_active_status *status =
            sli_extend(client, &entity->extras->statuses, sizeof *status);
        if (!status)
            return false;
        *status = (struct sl_active_status){id, ticks_left ? client->stats.tick + ticks_left : 0};
    }
    sli_emit_about(client, SL_EVENT_STATUSES, entity, 0);
    return true;
}

static bool read_record(struct sl_client *client, struct bit_reader *reader, struct entity *entity)
{
    bool sound;
    do
        sound = bits_read(reader, 1) ? read_statuses(client, reader, entity)
                                     : read_properties(client, reader, entity);
    while (sound && bits_read(reader, 1));
    return sound;
}

void sli_apply_values(struct sl_client *client, struct sl_bytes values)
{
    struct bit_reader reader = {.source = {values.data, values.size}};
    uint64_t place = 0;
    for (uint32_t count = bits_read_number(&reader, ORDER_COUNT); count && !reader.failed;
         count--) {
        place += bits_read_number(&reader, ORDER_GAP);
        if (place >= client->table.count) {
            if (!client->skips_others)
                sli_violate(client, "values of an unknown entity");
            return;
        }
        if (!read_record(client, &reader, &client->table.entities[place++]))
            return;
    }
    if (reader.failed || (reader.position + 7) / 8 != values.size)
        sli_violate(client, "values are cut short, or have bytes left over");
}

const struct sl_value *sl_client_value(const struct sl_client *client,
                                       const struct sl_entity *entity, uint32_t property_id)
{
    const struct sl_property *property = sl_client_property(client, property_id);
    if (!entity || !property || !is_in_audience(client, entity, property->audience))
        return NULL;
    const struct held_value *held = find_held((const struct entity *)entity, property_id);
    return held ? &held->value : &property->default_value;
}

const struct sl_active_status *sl_entity_status_at(const struct sl_entity *entity, uint32_t index)
{
    const struct entity_extras *extras = entity ? ((const struct entity *)entity)->extras : NULL;
    if (!extras || index >= extras->statuses.size / sizeof(struct sl_active_status))
        return NULL;
    return (const struct sl_active_status *)extras->statuses.bytes + index;
}
