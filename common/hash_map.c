#include <common/hash_map.h>

#include <common/memory.h>

#define uthash_fatal(message) abort_out_of_memory()
#include <uthash.h>

struct hash_map {
    UT_hash_handle hh;
    void *value;
    uint8_t key[];
};

static struct hash_map *find_entry(const struct hash_map *map, struct bytes key)
{
    struct hash_map *entry;
    HASH_FIND(hh, map, key.data, (unsigned)key.size, entry);
    return entry;
}

void hash_map_add(struct hash_map **map, struct bytes key, void *value)
{
    struct hash_map *entry = allocate_zeroed(1, sizeof *entry + key.size);
    entry->value = value;
    memcpy(entry->key, key.data, key.size);
    HASH_ADD_KEYPTR(hh, *map, entry->key, (unsigned)key.size, entry);
}

void *hash_map_remove(struct hash_map **map, struct bytes key)
{
    struct hash_map *entry = find_entry(*map, key);
    if (!entry)
        return NULL;
    void *value = entry->value;
    HASH_DEL(*map, entry);
    free(entry);
    return value;
}

void hash_map_clear(struct hash_map **map, void (*release)(void *value))
{
    struct hash_map *entry = *map;
    HASH_CLEAR(hh, *map);
    while (entry) {
        struct hash_map *next = entry->hh.next;
        if (release)
            release(entry->value);
        free(entry);
        entry = next;
    }
}

void *hash_map_find(const struct hash_map *map, struct bytes key)
{
    const struct hash_map *entry = find_entry(map, key);
    return entry ? entry->value : NULL;
}

size_t hash_map_count(const struct hash_map *map)
{
    return HASH_COUNT(map);
}

const struct hash_map *hash_map_next(const struct hash_map *entry)
{
    return entry->hh.next;
}

void *hash_map_value(const struct hash_map *entry)
{
    return entry->value;
}
