#include "body_cache.h"

enum {
    MAX_POOL_BYTES = 256 << 10,
    CROWD_RECORDS = 100,
};

void body_cache_clear(struct body_cache *cache)
{
    if (cache->has_entries)
        memset(cache->entries, 0, sizeof cache->entries);
    cache->has_entries = false;
    bits_clear(&cache->pool);
}

void body_cache_begin_client(struct body_cache *cache, size_t record_count)
{
    if (!cache->has_entries || arrlenu(cache->pool.bytes) > MAX_POOL_BYTES)
        body_cache_clear(cache);
    cache->is_in_crowd = record_count >= CROWD_RECORDS;
    cache->has_entries |= cache->is_in_crowd;
}

void body_cache_free(struct body_cache *cache)
{
    arrfree(cache->pool.bytes);
}

static void write_movement(struct bit_writer *out, const struct entities *entities,
                           const struct record *record)
{
    uint32_t index = track_of_level(record->level);
    const struct track *track = &entities_at(entities, record->slot)->tracks[index];
    struct motion_context context = config_context(entities->config, index, entities->tick);
    if (!(record->parts & MOTION_PARTS))
        motion_write_unchanged(out);
    else if (record->parts & PART_WHOLE_MOTION)
        motion_write(out, &track->motion, NULL, &context);
    else if (record->parts & PART_CORRECTION && track->correction_bits)
        bits_write(out, track->correction, track->correction_bits);
    else
        motion_write(out, &track->motion, &track->previous, &context);
}

static void write_appearance(struct bit_writer *out, const struct entities *entities, uint32_t slot)
{
    const struct replicated_entity *entity = entities_at(entities, slot);
    const uint8_t *name = entity->name_size <= INLINE_NAME_BYTES
                              ? entity->name
                              : (const uint8_t *)world_entity(entities->world, slot)->name;
    bits_write_number(out, entity->name_size, ORDER_NAME_SIZE);
    bits_append(out, name, entity->name_size * 8U);
    bits_write_number(out, entity->look, ORDER_LOOK);
}

/* Returns how many of the bits are health. */
static size_t write_details(struct bit_writer *out, const struct entities *entities,
                            const struct record *record)
{
    bool has_appearance = record->parts & PART_APPEARANCE, has_health = record->parts & PART_HEALTH;
    bits_write(out, has_appearance || has_health, 1);
    if (!has_appearance && !has_health)
        return 0;
    bits_write(out, has_appearance, 1);
    if (has_appearance)
        write_appearance(out, entities, record->slot);
    bits_write(out, has_health, 1);
    if (!has_health)
        return 0;
    size_t start = bits_written(out);
    bits_write_number(out, entities_at(entities, record->slot)->hp, ORDER_HEALTH);
    bits_write_number(out, entities_at(entities, record->slot)->max_hp, ORDER_HEALTH);
    return bits_written(out) - start;
}

struct encoded_body body_cache_encode(struct body_cache *cache, const struct entities *entities,
                                      const struct record *record)
{
    size_t offset_bytes = arrlenu(cache->pool.bytes);
    write_movement(&cache->pool, entities, record);
    size_t motion_bits = bits_written(&cache->pool) - offset_bytes * 8;
    size_t health_bits = write_details(&cache->pool, entities, record);
    return (struct encoded_body){
        .offset_bytes = (uint32_t)offset_bytes,
        .bit_count = (uint16_t)end_piece(&cache->pool, offset_bytes),
        .motion_bits = record->parts & MOTION_PARTS ? (uint8_t)smaller(motion_bits, UINT8_MAX) : 0,
        .health_bits = (uint8_t)health_bits,
    };
}
