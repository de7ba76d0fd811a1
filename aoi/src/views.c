#include "views.h"

#include <string.h>

#define FIRST_CHAIN_COUNT 8

bool aoi_views_init(struct aoi_views *views, uint32_t dimensions,
                    const struct aoi_allocator *allocator)
{
    views->allocator = allocator;
    views->dimensions = dimensions;
    views->sight_count = AOI_BLIND + 1;
    views->sights = aoi_allocate(allocator, views->sight_count * sizeof *views->sights);
    views->chain_count = FIRST_CHAIN_COUNT;
    views->chains = aoi_allocate(allocator, views->chain_count * sizeof *views->chains);
    return views->sights && views->chains;
}

void aoi_views_release(struct aoi_views *views)
{
    aoi_free(views->allocator, views->sights);
    aoi_free(views->allocator, views->chains);
}

static uint32_t *chain_of(const struct aoi_views *views, const struct aoi_sight *sight)
{
    uint32_t words[sizeof *sight / sizeof(uint32_t)];
    memcpy(words, sight, sizeof words);
    uint32_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = (hash ^ hash >> 15 ^ words[i]) * AOI_GOLDEN_RATIO;
    return &views->chains[(uint64_t)hash * views->chain_count >> 32];
}

static uint32_t find(const struct aoi_views *views, const struct aoi_sight *sight)
{
    uint32_t id = *chain_of(views, sight);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): telling -0 from 0 does no harm */
    while (id && memcmp(&views->sights[id].sight, sight, sizeof *sight) != 0)
        id = views->sights[id].next;
    return id;
}

static void add_to_chain(struct aoi_views *views, uint32_t id)
{
    uint32_t *chain = chain_of(views, &views->sights[id].sight);
    views->sights[id].next = *chain;
    *chain = id;
}

/* Only while no sight is free. */
static bool make_free_sight(struct aoi_views *views, const struct aoi_allocator *allocator)
{
    if (!AOI_RESERVE(allocator, views->sights, views->sight_count + 1))
        return false;
    if (views->sight_count > views->chain_count) {
        if (!AOI_RESERVE(allocator, views->chains, 2 * (size_t)views->chain_count))
            return false;
        views->chain_count *= 2;
        memset(views->chains, 0, views->chain_count * sizeof *views->chains);
        for (uint32_t id = AOI_BLIND + 1; id < views->sight_count; id++)
            add_to_chain(views, id);
    }
    views->first_free = views->sight_count++;
    views->sights[views->first_free] = (struct aoi_shared_sight){0};
    return true;
}

static enum aoi_status remember(struct aoi_views *views, const struct aoi_view *view)
{
    struct aoi_sight wanted;
    if (!aoi_sight_from_view(view, views->dimensions, &wanted))
        return AOI_BAD_ARGUMENT;

    uint32_t id = find(views, &wanted);
    if (!id) {
        if (!views->first_free && !make_free_sight(views, views->allocator))
            return AOI_NO_MEMORY;
        id = views->first_free;
        views->first_free = views->sights[id].next;
        views->sights[id].sight = wanted;
        add_to_chain(views, id);
    }
    views->last_view = *view;
    views->last_sight = id;
    return AOI_OK;
}

enum aoi_status aoi_views_hold(struct aoi_views *views, const struct aoi_view *view,
                               uint32_t *sight)
{
    *sight = AOI_BLIND;
    if (!view)
        return AOI_OK;
    if (views->last_sight == AOI_BLIND || !aoi_view_equals(&views->last_view, view)) {
        enum aoi_status status = remember(views, view);
        if (status != AOI_OK)
            return status;
    }
    *sight = views->last_sight;
    views->sights[*sight].holder_count++;
    return AOI_OK;
}

void aoi_views_drop(struct aoi_views *views, uint32_t sight)
{
    struct aoi_shared_sight *shared = &views->sights[sight];
    if (sight == AOI_BLIND || --shared->holder_count > 0)
        return;

    uint32_t *link = chain_of(views, &shared->sight);
    while (*link != sight)
        link = &views->sights[*link].next;
    *link = shared->next;
    shared->next = views->first_free;
    views->first_free = sight;
    if (views->last_sight == sight)
        views->last_sight = AOI_BLIND;
    if (views->stats.common_sight == sight)
        views->stats.common_sight = AOI_BLIND;
}
