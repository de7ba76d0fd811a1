/* A map from a few bytes to a pointer, which it does not own. It is uthash behind plain calls.
 * A NULL pointer is an empty map, and a map that is not empty points to its oldest entry. */
#pragma once

#include <string.h>

#include <common/bytes.h>

struct hash_map;

/* The key is copied, and must be new. */
void hash_map_add(struct hash_map **map, struct bytes key, void *value);

/* Gives the value that the key had, or NULL when it was absent. */
void *hash_map_remove(struct hash_map **map, struct bytes key);

/* Removes every entry, and passes each value to `release` unless that is NULL. */
void hash_map_clear(struct hash_map **map, void (*release)(void *value));

/* NULL when the key is absent. */
void *hash_map_find(const struct hash_map *map, struct bytes key);

size_t hash_map_count(const struct hash_map *map);

/* Walks the entries in the order in which they were added:
 *     for (const struct hash_map *at = map; at; at = hash_map_next(at)) */
const struct hash_map *hash_map_next(const struct hash_map *entry);
void *hash_map_value(const struct hash_map *entry);

/* The bytes of a number, or of a struct with no padding, as a key. */
#define KEY_OF(variable) ((struct bytes){(const uint8_t *)&(variable), sizeof(variable)})

static inline struct bytes text_key(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}
