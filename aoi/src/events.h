/* The events of one pair. */
#pragma once

#include "space.h"

/* Writes an event each way, and keeps those that are real: that is cheaper than a branch.
 * `a` is the lower slot, and the levels are as it keeps them. Gives where the next event goes. */
static AOI_INLINE struct aoi_event *aoi_write_events(const struct aoi_entity *entities,
                                                     const uint8_t *marks, uint32_t a, uint32_t b,
                                                     uint32_t old_levels, uint32_t levels,
                                                     struct aoi_event *event)
{
    aoi_handle a_handle = entities[a].label.handle, b_handle = entities[b].label.handle;
    uint64_t a_user = entities[a].label.user, b_user = entities[b].label.user;
    uint32_t changes = old_levels ^ levels;
    size_t tells_a = ((changes & AOI_INTEREST_MASK) != 0) & (marks[a] & AOI_ALIVE);
    size_t tells_b = ((changes & AOI_OBSERVER_MASK) != 0) & (marks[b] & AOI_ALIVE);
    event[0] = (struct aoi_event){a_handle,
                                  b_handle,
                                  a_user,
                                  b_user,
                                  old_levels & AOI_INTEREST_MASK,
                                  levels & AOI_INTEREST_MASK};
    event += tells_a;
    event[0] = (struct aoi_event){b_handle,
                                  a_handle,
                                  b_user,
                                  a_user,
                                  (uint8_t)(old_levels >> AOI_LEVEL_BITS),
                                  (uint8_t)(levels >> AOI_LEVEL_BITS)};
    return event + tells_b;
}
