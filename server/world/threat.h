/* Whom a monster hates, and how much. */
#pragma once

#include "entity.h"

enum {
    MAX_THREATS = 8
};

struct threat_table {
    uint32_t count;
    struct threat {
        uint32_t slot, serial; /* of one stay in the scene */
        uint32_t amount;
    } threats[MAX_THREATS];
};

/* In a full table, a newcomer takes the place of the least hated. */
void threat_add(struct threat_table *table, const struct entity *enemy, uint32_t amount);

/* The most hated, and of equals the first. Forgets any who died or left; NULL when all have. */
struct entity *threat_pick_target(struct threat_table *table, const struct scene *scene);
