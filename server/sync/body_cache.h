/* Holds the bodies of records that had to be measured, until they are written. In a crowd everyone
 * is sent the same bodies, so each thread keeps those that it has encoded in this tick. Elsewhere
 * few recur, and encoding one again costs less than the cache misses of finding it. */
#pragma once

#include "record_body.h"

enum {
    BODY_CACHE_BITS = 13
};

struct body_cache {
    struct bit_writer pool;
    bool is_in_crowd, has_entries;
    struct cached_body {
        uint32_t key; /* 0 for none */
        struct encoded_body body;
    } entries[1 << BODY_CACHE_BITS];
};

/* Empties it. Do this at the start of a tick. */
void body_cache_clear(struct body_cache *cache);

/* The bodies of the last client are then no longer good. */
void body_cache_begin_client(struct body_cache *cache, size_t record_count);

void body_cache_free(struct body_cache *cache);

struct encoded_body body_cache_encode(struct body_cache *cache, const struct entities *entities,
                                      const struct record *record);

/* The usual body is encoded already, but for the bit that says that it has no details. */
ALWAYS_INLINE struct encoded_body body_of_correction(struct body_cache *cache,
                                                     const struct track *track)
{
    stbds_arrmaybegrow(cache->pool.bytes, (size_t)2 * BITS_SLACK_BYTES);
    size_t offset_bytes = arrlenu(cache->pool.bytes);
    uint32_t motion_bits = track->correction.bit_count;
    bits_store(arraddnptr(cache->pool.bytes, sizeof(uint64_t)), track->correction.bits,
               motion_bits);
    return (struct encoded_body){
        (uint32_t)offset_bytes, (uint16_t)(motion_bits + 1), {(uint8_t)motion_bits, 0}};
}

ALWAYS_INLINE struct encoded_body body_cache_find(struct body_cache *cache,
                                                  const struct entities *entities,
                                                  const struct record *record)
{
    if (record->parts == PART_CORRECTION) {
        const struct track *track =
            &entities_at(entities, record->slot)->tracks[track_of_level(record->level)];
        if (track->correction.bit_count)
            return body_of_correction(cache, track);
    }
    if (!cache->is_in_crowd)
        return body_cache_encode(cache, entities, record);

    /* A body with no movement is the same at every level. One with no parts is the same for every
     * entity too. */
    uint32_t track = record->parts & MOTION_PARTS ? track_of_level(record->level) : 0;
    uint32_t slot = record->parts ? record->slot : 0;
    uint32_t key = slot << 8 | (track + 1) << PART_BITS | record->parts;
    const uint32_t golden_ratio = 0x9e3779b1;
    uint32_t first = (uint8_t)key * golden_ratio >> (32 - BODY_CACHE_BITS); /* of bodies like it */
    struct cached_body *entry = &cache->entries[(first + slot) % COUNT_OF(cache->entries)];
    if (entry->key != key)
        *entry = (struct cached_body){key, body_cache_encode(cache, entities, record)};
    return entry->body;
}
