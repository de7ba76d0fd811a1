/* Health: who may hurt whom, damage, healing and death. */
#pragma once

#include "entity.h"

bool combat_may_harm(const struct entity *attacker, const struct entity *target);

/* Each tells the onlookers and both parties. The target is alive. */
void combat_damage(struct entity *attacker, struct entity *target, uint32_t damage);
void combat_heal(const struct entity *healer, struct entity *target, uint32_t heal);

/* With no blow struck. 0 kills, and more than 0 revives. */
void combat_set_hp(struct entity *entity, uint32_t hp);
