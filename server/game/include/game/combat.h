/* Health: who may hurt whom, damage, healing and death. */
#pragma once

#include <game/types.h>

enum {
    PLAYER_RESPAWN_MS = 5000
};

/* Why the attacker may not harm the target, in a few words, or NULL when that is a foe. */
const char *combat_protection(struct actor attacker, const struct entity *target);

static inline bool combat_may_harm(struct actor attacker, const struct entity *target)
{
    return !combat_protection(attacker, target);
}

/* False for those whom nobody may harm: NPCs, a monster going home, and a player in its grace. */
bool combat_can_be_hurt(const struct entity *target);

/* Each tells the onlookers and both parties. The target is alive. */
void combat_damage(struct actor attacker, struct entity *target, uint32_t damage);
void combat_heal(struct actor healer, struct entity *target, uint32_t heal);

/* With no blow struck. 0 kills, and more than 0 revives, raising the maximum if it must. */
void combat_set_hp(struct entity *creature, uint32_t hp);
void combat_set_max_hp(struct entity *creature, uint32_t max_hp);
