#include "aoi_events.h"

#include <assert.h>

#include "arrays.h"

enum {
    MAX_SLOTS = 1 << 24
};

struct unsorted_event {
    uint32_t watcher_slot;
    struct level_change change;
};

/* Copies a scene's events to a fifth of their size, and counts each watcher's. */
static void gather(struct aoi_events *events, const struct aoi_world *aoi)
{
    size_t count;
    const struct aoi_event *found = aoi_events(aoi, &count);
    if (count == 0)
        return;
    struct unsorted_event *out = arraddnptr(events->unsorted, count);
    uint32_t *counts = events->starts;
    for (size_t i = 0; i < count; i++) {
        uint32_t watcher_slot = (uint32_t)found[i].watcher_user;
        out[i] = (struct unsorted_event){watcher_slot,
                                         level_change_of(found[i].target_user, found[i].new_level)};
        counts[watcher_slot]++;
    }
}

/* A counting sort. */
void aoi_events_sort(struct aoi_events *events, const struct world *world,
                     const struct sync_sight *sight)
{
    size_t start_count = world_slot_limit(world) + 1;
    assert(start_count <= MAX_SLOTS);
    ARRAY_COVER(events->starts, start_count);
    ARRAY_RECYCLE(events->unsorted);
    ARRAY_RECYCLE(events->sorted);
    uint32_t *starts = memset(events->starts, 0, start_count * sizeof *starts);
    for (uint32_t index = 0; index < world_scene_limit(world); index++)
        if (world_scene(world, index).plan)
            gather(events, sight->aoi_of(sight->context, index));

    /* Each entry becomes the end of its run, and is then counted down to its start. */
    uint32_t total = 0;
    for (size_t slot = 0; slot < start_count; slot++) {
        total += starts[slot];
        starts[slot] = total;
    }
    arrsetlen(events->sorted, total);
    for (size_t i = 0; i < arrlenu(events->unsorted); i++)
        events->sorted[--starts[events->unsorted[i].watcher_slot]] = events->unsorted[i].change;
}

void aoi_events_free(struct aoi_events *events)
{
    arrfree(events->sorted);
    arrfree(events->starts);
    arrfree(events->unsorted);
}
