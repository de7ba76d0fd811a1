/* The tick's AOI events of every scene, sorted by watcher, so that each client's are one run. */
#pragma once

#include <sync/options.h>
#include <world/view.h>

/* A client now sees the slot at this level, or at LEVEL_UNSEEN not at all. */
struct level_change {
    union {
        struct {
            uint32_t level : 8;
            uint32_t slot : 24;
        };
        uint32_t word; /* to write both with one store */
    };
};

struct level_changes {
    const struct level_change *items;
    size_t count;
};

/* All the arrays are growable. */
struct aoi_events {
    struct level_change *sorted;
    uint32_t *starts; /* by the watcher's slot, and one more for the end */
    struct unsorted_event *unsorted;
};

void aoi_events_sort(struct aoi_events *events, const struct world *world,
                     const struct sync_sight *sight);
void aoi_events_free(struct aoi_events *events);

static inline struct level_changes aoi_events_of(const struct aoi_events *events, uint32_t slot)
{
    size_t count = events->starts[slot + 1] - events->starts[slot];
    return (struct level_changes){count ? events->sorted + events->starts[slot] : NULL, count};
}

static inline struct level_change level_change_of(uint64_t slot, uint8_t level)
{
    return (struct level_change){.slot = slot & 0xffffff, .level = level};
}
