#include "changes.h"

#include "errors.h"
#include "queue.h"
#include "table.h"
#include "values.h"

static bool check_readable(struct sl_client *client, const struct bit_reader *reader)
{
    return !reader->failed || sli_violate(client, "changes are cut short or out of range");
}

static bool shows_appearance(const struct sl_client *client, uint8_t level)
{
    return level <= LEVEL_MIDDLE || client->scene.own_id == 0;
}

static bool read_movement(struct sl_client *client, struct bit_reader *reader,
                          struct entity *entity)
{
    if (gets_full_states(client))
        return bits_read(reader, 2) == 0 ||
               sli_violate(client, "a baseline for entity %u beside full states", entity->shown.id);
    struct motion_context context = context_at(client, entity->shown.level, client->stats.tick);
    entity->has_movement |=
        motion_read(reader, &entity->movement.baseline, &context) == MOTION_WHOLE;
    return entity->has_movement || reader->failed ||
           sli_violate(client, "entity %u has no baseline", entity->shown.id);
}

static void read_appearance(struct sl_client *client, struct bit_reader *reader,
                            struct sl_entity *entity)
{
    uint32_t size = bits_read_number(reader, ORDER_NAME_SIZE);
    char *name = size <= MAX_ENTITY_NAME_BYTES ? sli_allocate(client, size + 1, 1) : NULL;
    if (!name) {
        bits_fail(reader);
        return;
    }
    for (uint32_t i = 0; i < size; i++)
        name[i] = (char)bits_read(reader, 8);
    free((char *)entity->name);
    entity->name = name;
    entity->look = bits_read_number(reader, ORDER_LOOK);
}

/* What a level hides must not be sent either: a cheat would read it. */
static void read_details(struct sl_client *client, struct bit_reader *reader, struct entity *entity)
{
    struct sl_entity *shown = &entity->shown;
    if (bits_read(reader, 1)) {
        read_appearance(client, reader, shown);
        if (!shows_appearance(client, shown->level))
            sli_violate(client, "entity %u came with a name at level %u", shown->id, shown->level);
    }
    if (bits_read(reader, 1)) {
        shown->hp = bits_read_number(reader, ORDER_HEALTH);
        shown->max_hp = bits_read_number(reader, ORDER_HEALTH);
        entity->has_health = true;
        if (shown->level != LEVEL_NEAR)
            sli_violate(client, "entity %u came with health at level %u", shown->id, shown->level);
    }
}

static bool read_body(struct sl_client *client, struct bit_reader *reader, struct entity *entity)
{
    const struct sl_entity *shown = &entity->shown;
    if (!read_movement(client, reader, entity))
        return false;
    if (bits_read(reader, 1))
        read_details(client, reader, entity);
    if (!check_readable(client, reader))
        return false;
    if (!shown->name && shows_appearance(client, shown->level))
        sli_violate(client, "entity %u is at level %u without a name", shown->id, shown->level);
    if (shown->level == LEVEL_NEAR && !entity->has_health)
        sli_violate(client, "entity %u is at level 1 without health", shown->id);
    return true;
}

static void skip_pair(struct bit_reader *reader, uint32_t order)
{
    bits_read_number(reader, order);
    bits_read_number(reader, order);
}

static void skip_baseline(struct bit_reader *reader)
{
    bool whole = bits_read(reader, 1);
    bits_read_number(reader, ORDER_AGE);
    skip_pair(reader, whole ? ORDER_WHOLE_START : ORDER_RELATIVE_START);
    motion_read_course(reader, &(struct motion){0}, &(struct motion){0});
}

/* Passes over the level and body of an entity that is not kept. */
static bool skip_record(struct sl_client *client, struct bit_reader *reader)
{
    bits_read(reader, LEVEL_BITS);
    if (bits_read(reader, 1)) {
        skip_pair(reader, ORDER_SHIFT);
        bits_read_number(reader, ORDER_ROTATION);
    } else if (bits_read(reader, 1)) {
        skip_baseline(reader);
    }
    if (bits_read(reader, 1)) {
        if (bits_read(reader, 1)) {
            reader->position += (size_t)8 * (uint8_t)bits_read_number(reader, ORDER_NAME_SIZE);
            bits_read_number(reader, ORDER_LOOK);
        }
        if (bits_read(reader, 1))
            skip_pair(reader, ORDER_HEALTH);
    }
    return check_readable(client, reader);
}

static uint8_t read_level(struct bit_reader *reader)
{
    return (uint8_t)(bits_read(reader, LEVEL_BITS) + 1);
}

static bool read_enter(struct sl_client *client, struct bit_reader *reader)
{
    struct entity entity = {.shown.id = bits_read_number(reader, ORDER_ID)};
    entity.shown.kind = (uint8_t)bits_read_number(reader, ORDER_KIND);
    if (client->skips_others)
        return skip_record(client, reader);
    entity.shown.level = read_level(reader);
    if (!check_readable(client, reader))
        return false;
    if (sli_find(client, entity.shown.id))
        return sli_violate(client, "entity %u entered twice", entity.shown.id);
    const struct entity *added =
        read_body(client, reader, &entity) ? sli_add(client, &entity) : NULL;
    if (!added) {
        free((char *)entity.shown.name);
        return false;
    }
    /* The first entity that never leaves keeps place 0, so it can be followed without the rest. */
    client->skips_others = client->options.own_entity_only && client->table.count == 1 &&
                           entity.shown.id == client->scene.own_id;
    sli_emit_about(client, SL_EVENT_ENTER, added, 0);
    return true;
}

static bool move_to_level(struct sl_client *client, struct bit_reader *reader,
                          struct entity *entity, uint8_t level)
{
    bool is_farther = level > entity->shown.level;
    entity->shown.level = level;
    if (is_farther)
        sli_forget_hidden_values(client, entity);
    if (!read_body(client, reader, entity))
        return false;
    sli_emit_about(client, SL_EVENT_LEVEL, entity, 0);
    return true;
}

static bool read_nearer(struct sl_client *client, struct bit_reader *reader, struct entity *entity)
{
    uint8_t level = read_level(reader);
    if (level >= entity->shown.level)
        sli_violate(client, "entity %u came no nearer than level %u", entity->shown.id,
                    entity->shown.level);
    return move_to_level(client, reader, entity, level);
}

static bool read_farther(struct sl_client *client, struct bit_reader *reader, struct entity *entity)
{
    uint8_t level = read_level(reader);
    if (!check_readable(client, reader))
        return false;
    if (entity->shown.id == client->scene.own_id)
        sli_violate(client, "the client's own entity left level 1");
    /* Nothing can move out to the nearest level, so its code means a leave. */
    if (level == LEVEL_NEAR) {
        uint32_t *place = sli_extend(client, &client->table.leaving, sizeof *place);
        if (place)
            *place = (uint32_t)(entity - client->table.entities);
        return place != NULL;
    }
    if (level <= entity->shown.level)
        sli_violate(client, "entity %u went no farther than level %u", entity->shown.id,
                    entity->shown.level);
    return move_to_level(client, reader, entity, level);
}

static bool read_about_known(struct sl_client *client, struct bit_reader *reader,
                             enum change_section section, uint64_t *next_place)
{
    uint64_t place = *next_place + bits_read_number(reader, ORDER_GAP);
    if (!check_readable(client, reader))
        return false;
    if (place >= client->table.count && client->skips_others)
        return section == SECTION_NEARER && skip_record(client, reader);
    if (place >= client->table.count)
        return sli_violate(client, "%s of an unknown entity, at place %lu",
                           section == SECTION_FARTHER ? "a leave" : "an update",
                           (unsigned long)place);
    *next_place = place + 1;
    struct entity *entity = &client->table.entities[place];
    return section == SECTION_STATE    ? read_body(client, reader, entity)
           : section == SECTION_NEARER ? read_nearer(client, reader, entity)
                                       : read_farther(client, reader, entity);
}

bool sli_apply_section(struct sl_client *client, struct bit_reader *reader,
                       enum change_section section)
{
    uint32_t count = bits_read_number(reader, ORDER_COUNT);
    bool sound = check_readable(client, reader);
    uint64_t next_place = client->skips_others && section != SECTION_STATE;
    for (uint32_t i = 0; sound && i < count; i++)
        sound = section == SECTION_ENTERS ? read_enter(client, reader)
                                          : read_about_known(client, reader, section, &next_place);
    return sound;
}

void sli_apply_leaves(struct sl_client *client)
{
    struct buffer *leaving = &client->table.leaving;
    for (size_t count = leaving->size / sizeof(uint32_t); count > 0; count--)
        sli_remove(client, ((const uint32_t *)leaving->bytes)[count - 1]);
    leaving->size = 0;
}
