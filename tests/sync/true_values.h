/* Holds a mirror's properties, statuses and own skills to the world's. */
#pragma once

#include <mirror/mirror.h>
#include <world/view.h>

/* NULL when the mirror holds exactly the values that it may know of an entity that it has at this
 * level, or else the name of one that is wrong. */
const char *find_wrong_value(const struct mirror *mirror, const struct world *world,
                             const struct entity_state *truth, uint8_t level);

/* Likewise for the skills and cooldowns of a player that asked for them. */
const char *find_wrong_skill(const struct mirror *mirror, const struct world *world, uint32_t slot);
