/* How a monster passes from one state to another, when something happens to it. monsters.c has what
 * it does in each. */
#pragma once

#include <game/types.h>

void monster_set_state(struct entity *monster, enum ai_state state);

/* For a random time of at most so many ticks, so that a camp does not set off as one. */
void monster_rest(struct entity *monster, uint32_t longest_ticks);

/* Makes it forget any fight and rest where it is. */
void monster_settle(struct entity *monster);
void monster_forget_fight(struct entity *monster);

void monster_start_fight(struct entity *monster, uint32_t delay_ticks);

/* Does nothing unless the victim is a monster that fights back, and the attacker a player in its
 * scene whom it can notice. The attacker may be NULL. */
void monster_provoke(struct entity *victim, const struct entity *attacker, uint32_t threat);

void monster_died(struct entity *monster);

/* How long its corpse lies, and how long after its death it is back: 0 for never. */
uint32_t monster_corpse_ticks(const struct entity *monster);
uint32_t monster_respawn_ticks(const struct entity *monster);

static inline bool monster_is_idle(const struct entity *monster)
{
    enum ai_state state = monster_of(monster)->ai_state;
    return state == AI_RESTING || state == AI_WANDERING;
}

static inline bool monster_is_awake(const struct entity *monster)
{
    return monster_of(monster)->ai_state < AI_CORPSE &&
           (timer_is_running(&creature_of(monster)->think) || !movement_is_standing(monster));
}
