/* An entity that hides is seen only by its own team. Queries still find it. */
#pragma once

#include <sim/types.h>

/* For one that is present; leaving a scene ends it. Needs `allows_hiding`. */
void entity_set_hidden(struct entity *entity, bool is_hidden);
bool entity_is_hidden(const struct entity *entity);

/* 0 is no team. */
void entity_set_team(struct entity *entity, uint32_t team);

/* The AOI's filter: takes the sim and two slots. */
bool hiding_allows_sight(void *sim, uint64_t watcher_slot, uint64_t target_slot);
