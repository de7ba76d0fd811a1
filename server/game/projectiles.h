/* Skills that fly. Each tick a projectile covers a stretch of its way, and the whole stretch is
 * tested against walls and targets, so no speed passes through either. */
#pragma once

#include "strikes.h"

static inline bool skill_flies(const struct skill *skill)
{
    return skill->projectile_speed_m_s > 0 && skill->shape != SKILL_SECTOR;
}

/* In place of this strike, which it makes when it arrives. It first moves in the next tick. */
void projectile_launch(const struct strike *strike, struct vec2 from, uint32_t target_id);

void projectile_fly(struct entity *projectile);
