/* Reads the sections of Frame.changes into the table of entities. */
#include "state.h"

static bool check_readable(struct mirror *mirror, const struct bit_reader *reader)
{
    return !reader->failed || violate(mirror, "changes are cut short or out of range");
}

static bool read_movement(struct mirror *mirror, struct bit_reader *reader,
                          struct known_entity *entity)
{
    struct motion_context context = context_at(mirror, entity->level, mirror->tick);
    if (gets_full_states(mirror)) {
        struct motion unused = {0};
        return motion_read(reader, &unused, &context) == MOTION_UNCHANGED ||
               violate(mirror, "a baseline for entity %u beside full states", entity->key);
    }
    enum motion_form form = motion_read(reader, &entity->motion, &context);
    entity->has_motion |= form == MOTION_WHOLE;
    return entity->has_motion || reader->failed ||
           violate(mirror, "entity %u has no baseline", entity->key);
}

static void read_appearance(struct bit_reader *reader, struct known_entity *entity)
{
    uint32_t size = bits_read_number(reader, ORDER_NAME_SIZE);
    if (size > MAX_ENTITY_NAME_BYTES) {
        reader->failed = true;
        return;
    }
    entity->name = reallocate(entity->name, size + 1);
    for (uint32_t i = 0; i < size; i++)
        entity->name[i] = (char)bits_read(reader, 8);
    entity->name[size] = '\0';
    entity->look = bits_read_number(reader, ORDER_LOOK);
}

static void read_health(struct bit_reader *reader, struct known_entity *entity)
{
    entity->hp = bits_read_number(reader, ORDER_HEALTH);
    entity->max_hp = bits_read_number(reader, ORDER_HEALTH);
    entity->has_health = true;
}

/* What a level hides must not be sent either: a cheat would read it. */
static void read_details(struct mirror *mirror, struct bit_reader *reader,
                         struct known_entity *entity)
{
    bool has_appearance = bits_read(reader, 1);
    if (has_appearance)
        read_appearance(reader, entity);
    bool has_health = bits_read(reader, 1);
    if (has_health)
        read_health(reader, entity);
    if (has_appearance && !shows_appearance(mirror, entity->level))
        violate(mirror, "entity %u came with a name at level %u", entity->key, entity->level);
    if (has_health && entity->level != LEVEL_NEAR)
        violate(mirror, "entity %u came with health at level %u", entity->key, entity->level);
}

static bool read_body(struct mirror *mirror, struct bit_reader *reader, struct known_entity *entity)
{
    if (!read_movement(mirror, reader, entity))
        return false;
    if (bits_read(reader, 1))
        read_details(mirror, reader, entity);
    if (!check_readable(mirror, reader))
        return false;
    if (shows_appearance(mirror, entity->level) && !entity->name)
        violate(mirror, "entity %u is at level %u without a name", entity->key, entity->level);
    if (entity->level == LEVEL_NEAR && !entity->has_health)
        violate(mirror, "entity %u is at level 1 without health", entity->key);
    return true;
}

static uint8_t read_level(struct bit_reader *reader)
{
    return (uint8_t)(bits_read(reader, LEVEL_BITS) + 1);
}

static bool read_enter(struct mirror *mirror, struct bit_reader *reader)
{
    struct known_entity entity = {.key = bits_read_number(reader, ORDER_ID)};
    entity.kind = (uint8_t)bits_read_number(reader, ORDER_KIND);
    entity.level = read_level(reader);
    if (!check_readable(mirror, reader))
        return false;
    if (find_known(mirror, entity.key))
        return violate(mirror, "entity %u entered twice", entity.key);
    if (!read_body(mirror, reader, &entity)) {
        free(entity.name);
        return false;
    }
    hmputs(mirror->entities, entity);
    if (mirror->listener.entered && entity.key != mirror->scene->own_id)
        mirror->listener.entered(mirror->listener.context, entity.key);
    return true;
}

static bool read_nearer(struct mirror *mirror, struct bit_reader *reader,
                        struct known_entity *entity)
{
    uint8_t level = read_level(reader);
    if (level >= entity->level)
        violate(mirror, "entity %u came no nearer than level %u", entity->key, entity->level);
    entity->level = level;
    return read_body(mirror, reader, entity);
}

static bool read_farther(struct mirror *mirror, struct bit_reader *reader,
                         struct known_entity *entity)
{
    uint8_t level = read_level(reader);
    if (!check_readable(mirror, reader))
        return false;
    if (entity->key == mirror->scene->own_id)
        violate(mirror, "the client's own entity left level 1");
    /* Nothing can move out to the nearest level, so its code means a leave. */
    if (level == LEVEL_NEAR) {
        arrput(mirror->leaving_ids, entity->key);
        return true;
    }
    if (level <= entity->level)
        violate(mirror, "entity %u went no farther than level %u", entity->key, entity->level);
    entity->level = level;
    return read_body(mirror, reader, entity);
}

static bool read_about_known(struct mirror *mirror, struct bit_reader *reader,
                             enum change_section section, size_t *next_place)
{
    static bool (*const readers[])(struct mirror *, struct bit_reader *, struct known_entity *) = {
        [SECTION_NEARER] = read_nearer,
        [SECTION_STATE] = read_body,
        [SECTION_FARTHER] = read_farther,
    };
    size_t place = *next_place + bits_read_number(reader, ORDER_GAP);
    if (!check_readable(mirror, reader))
        return false;
    if (place >= hmlenu(mirror->entities))
        return violate(mirror, "%s of an unknown entity, at place %zu",
                       section == SECTION_FARTHER ? "a leave" : "an update", place);
    *next_place = place + 1;
    return readers[section](mirror, reader, &mirror->entities[place]);
}

bool apply_section(struct mirror *mirror, struct bit_reader *reader, enum change_section section)
{
    uint32_t count = bits_read_number(reader, ORDER_COUNT);
    bool sound = check_readable(mirror, reader);
    size_t next_place = 0;
    for (uint32_t i = 0; sound && i < count; i++)
        sound = section == SECTION_ENTERS ? read_enter(mirror, reader)
                                          : read_about_known(mirror, reader, section, &next_place);
    while (arrlenu(mirror->leaving_ids))
        forget_entity(mirror, arrpop(mirror->leaving_ids));
    return sound;
}
