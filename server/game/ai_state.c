#include <game/ai_state.h>

#include <game/creatures.h>

#include "threat.h"

enum {
    CORPSE_MS = 5000,
    LONGEST_FIRST_REST_MS = 3000,
};

void monster_set_state(struct entity *monster, enum ai_state state)
{
    monster_of(monster)->ai_state = state;
    monster_of(monster)->state_since_tick = sim_of(monster)->tick;
    entity_want_seen(monster, false);
}

void monster_rest(struct entity *monster, uint32_t longest_ticks)
{
    monster_set_state(monster, AI_RESTING);
    if (monster_of(monster)->type->wander_m > 0)
        creature_think_after(monster, 1 + rng_below(&monster->scene->rng, longest_ticks));
    else
        timer_stop(&creature_of(monster)->think);
}

void monster_forget_fight(struct entity *monster)
{
    struct monster *own = monster_of(monster);
    own->threat.count = 0;
    own->retry_tick = 0;
    own->target_id = 0;
}

void monster_settle(struct entity *monster)
{
    monster_forget_fight(monster);
    monster_rest(monster, ticks_from_ms(sim_of(monster), LONGEST_FIRST_REST_MS));
}

void monster_start_fight(struct entity *monster, uint32_t delay_ticks)
{
    monster_set_state(monster, AI_FIGHTING);
    movement_stop(monster);
    creature_think_after(monster, delay_ticks);
}

void monster_provoke(struct entity *victim, const struct entity *attacker, uint32_t threat)
{
    if (!is_monster(victim) || !attacker || !is_player(attacker) ||
        attacker->scene != victim->scene || !entity_is_present(attacker) ||
        !monsters_can_notice(attacker))
        return;
    struct monster *own = monster_of(victim);
    if (!own->is_wild && own->type->aggro_m == 0)
        return;
    threat_add(&own->threat, attacker, threat);
    if (monster_is_idle(victim))
        monster_start_fight(victim, 1);
}

/* At least 2: its observers see the corpse go in one tick, and the monster come in another. */
uint32_t monster_respawn_ticks(const struct entity *monster)
{
    const struct monster *own = monster_of(monster);
    if (own->never_returns || own->type->respawn_ms == 0)
        return 0;
    uint32_t ticks = ticks_from_ms(sim_of(monster), own->type->respawn_ms);
    return ticks < 2 ? 2 : ticks;
}

uint32_t monster_corpse_ticks(const struct entity *monster)
{
    uint32_t ticks = ticks_from_ms(sim_of(monster), CORPSE_MS);
    uint32_t respawn_ticks = monster_respawn_ticks(monster);
    return respawn_ticks > 0 && respawn_ticks <= ticks ? respawn_ticks - 1 : ticks;
}

void monster_died(struct entity *monster)
{
    monster_set_state(monster, AI_CORPSE);
    creature_think_after(monster, monster_corpse_ticks(monster));
}
