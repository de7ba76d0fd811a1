/* Encodes the body of a record: movement, name and look, and health. Neighbours are sent the same
 * bodies, so each thread keeps those that it has encoded in this tick. */
#pragma once

#include "bit_packer.h"
#include "record.h"

enum {
    BODY_CACHE_BITS = 13
};

struct body_cache {
    struct bit_writer pool;
    struct cached_body {
        uint32_t key; /* 0 for none */
        struct encoded_body body;
    } entries[1 << BODY_CACHE_BITS];
};

/* Empties it. Do this at the start of a tick. */
void body_cache_clear(struct body_cache *cache);

/* Empties it if it has outgrown the processor's cache. Do this only between clients. */
void body_cache_trim(struct body_cache *cache);

void body_cache_free(struct body_cache *cache);

struct encoded_body body_cache_encode(struct body_cache *cache, const struct entities *entities,
                                      const struct record *record);

static inline struct encoded_body body_cache_find(struct body_cache *cache,
                                                  const struct entities *entities,
                                                  const struct record *record)
{
    /* A body with no movement is the same at every level. One with no parts is the same for every
     * entity too. */
    uint32_t track = record->parts & MOTION_PARTS ? track_of_level(record->level) : 0;
    uint32_t slot = record->parts ? record->slot : 0;
    uint32_t key = slot << 8 | (track + 1) << PART_BITS | record->parts;
    const uint32_t golden_ratio = 0x9e3779b1;
    struct cached_body *entry = &cache->entries[key * golden_ratio >> (32 - BODY_CACHE_BITS)];
    if (entry->key != key)
        *entry = (struct cached_body){key, body_cache_encode(cache, entities, record)};
    return entry->body;
}
