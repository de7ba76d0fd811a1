#include "lookup.h"

#include <assert.h>

#include <uthash.h>

#include <common/memory.h>

struct lookup {
    UT_hash_handle hh;
    void *value;
    uint8_t key[];
};

static struct lookup *find_entry(const struct lookup *table, struct bytes key)
{
    struct lookup *entry;
    HASH_FIND(hh, table, key.data, (unsigned)key.size, entry);
    return entry;
}

void lookup_add(struct lookup **table, struct bytes key, void *value)
{
    struct lookup *entry = allocate_zeroed(1, sizeof *entry + key.size);
    entry->value = value;
    memcpy(entry->key, key.data, key.size);
    HASH_ADD_KEYPTR(hh, *table, entry->key, (unsigned)key.size, entry);
}

void lookup_remove(struct lookup **table, struct bytes key)
{
    struct lookup *entry = find_entry(*table, key);
    assert(entry);
    HASH_DEL(*table, entry);
    free(entry);
}

void *lookup_find(const struct lookup *table, struct bytes key)
{
    const struct lookup *entry = find_entry(table, key);
    return entry ? entry->value : NULL;
}

size_t lookup_count(const struct lookup *table)
{
    return HASH_COUNT(table);
}

const struct lookup *lookup_next(const struct lookup *entry)
{
    return entry->hh.next;
}

void *lookup_value(const struct lookup *entry)
{
    return entry->value;
}
