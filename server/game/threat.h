/* Whom a monster hates, and how much. */
#pragma once

#include <game/types.h>

/* Alive, and neither hidden nor in its grace. */
bool monsters_can_notice(const struct entity *player);

/* In a full table, a newcomer takes the place of the least hated. */
void threat_add(struct threat_table *table, const struct entity *enemy, uint32_t amount);

/* Forgets any who has left, cannot be noticed, or fails the test, unless that is NULL. */
void threat_prune(struct entity *monster,
                  bool (*keeps)(const struct entity *monster, const struct entity *enemy));

/* The most hated after pruning, and of equals the first. NULL when there is none. */
const struct threat *threat_top(const struct threat_table *table);
