/* Encodes an entity's record in Frame.values: its properties and statuses. As with bodies, each
 * thread keeps those that it has encoded in this tick. docs/protocol.md has the layout. */
#pragma once

#include <proto/bit_packer.h>

#include "record.h"

enum {
    VALUE_CACHE_BITS = 11
};

struct encoded_values {
    uint32_t offset_bytes, bit_count; /* in the pool */
    uint32_t first_cost, cost_count;
};

/* What one property takes of a record. The index after the last property stands for statuses. */
struct value_cost {
    uint32_t property_index;
    uint32_t bit_count;
};

struct value_cache {
    /* Growable arrays. The first and last are by a property's index in the content. */
    uint32_t *welcome_places;
    struct value_cost *costs;
    uint64_t *sent_bits; /* since the start */

    struct bit_writer pool;
    struct cached_values {
        uint64_t key; /* 0 for none */
        struct encoded_values values;
    } entries[1 << VALUE_CACHE_BITS];
};

/* The cache starts zeroed. */
void value_cache_init(struct value_cache *cache, const struct content *content);
void value_cache_free(struct value_cache *cache);

/* Empties it, at the start of a tick; or only if it has grown large, between clients. */
void value_cache_clear(struct value_cache *cache);
void value_cache_trim(struct value_cache *cache);

/* All of the record but its gap. */
struct encoded_values value_cache_find(struct value_cache *cache, const struct entities *entities,
                                       const struct record *record);

/* Copies them to a frame, and counts their bits as sent. */
void value_cache_send(struct value_cache *cache, struct encoded_values values,
                      struct bit_packer *packer);
