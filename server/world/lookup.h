/* A map from a few bytes to a pointer, which it does not own. NULL is an empty one. */
#pragma once

#include <proto/framing.h>

struct lookup;

/* The key is copied, and must be new. */
void lookup_add(struct lookup **table, struct bytes key, void *value);
void lookup_remove(struct lookup **table, struct bytes key);

/* NULL when the key is absent. */
void *lookup_find(const struct lookup *table, struct bytes key);

size_t lookup_count(const struct lookup *table);

/* Walks the entries in the order in which they were added, starting from the table itself. */
const struct lookup *lookup_next(const struct lookup *entry);
void *lookup_value(const struct lookup *entry);

static inline struct bytes id_key(const uint32_t *id)
{
    return (struct bytes){(const uint8_t *)id, sizeof *id};
}
