/* Memory that is freed all at once, with the content. */
#pragma once

#include <common/array.h>

struct pool {
    void **blocks; /* a growable array */
};

/* Takes over `memory`, and returns it. */
static inline void *pool_keep(struct pool *pool, void *memory)
{
    arrput(pool->blocks, memory);
    return memory;
}

static inline void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < arrlenu(pool->blocks); i++)
        free(pool->blocks[i]);
    arrfree(pool->blocks);
}
