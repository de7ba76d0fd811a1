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

struct encoded_body body_cache_encode(struct body_cache *cache, const struct entities *entities,
                                      const struct record *record)
{
    size_t offset_bytes = arrlenu(cache->pool.bytes);
    struct bit_packer packer = bits_open(&cache->pool, MAX_BODY_BYTES);
    struct body_shares shares = record_body_pack(&packer, entities, record);
    bits_close(&cache->pool, packer);
    return (struct encoded_body){(uint32_t)offset_bytes,
                                 (uint16_t)end_piece(&cache->pool, offset_bytes), shares};
}
