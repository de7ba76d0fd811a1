/* Who would have seen whom, had every player had other radii. It is a second set of AOIs, which
 * follows the world and which only sync reads. The world keeps its own, so its monsters wake as
 * they did, and the run stays the same. */
#pragma once

#include <sync/sync.h>

struct other_sight;

struct other_sight *other_sight_create(const struct world *world, struct view_radii view);
void other_sight_destroy(struct other_sight *sight);

/* For sync_options. It lasts as long as `sight`. */
const struct sync_sight *other_sight_for_sync(const struct other_sight *sight);

/* After every tick of the world, before its frames are built. */
void other_sight_update(struct other_sight *sight);
