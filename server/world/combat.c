#include "combat.h"

#include "broadcast.h"
#include "effects.h"
#include "monsters.h"
#include "movement.h"
#include "players.h"

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

bool combat_may_harm(const struct entity *attacker, const struct entity *target)
{
    if (target == attacker || target->npc)
        return false;
    if (target->monster)
        return !monster_is_immune_to(target, attacker);
    if (!attacker->player)
        return true;
    const struct group *party = attacker->player->party;
    return target->scene->plan->pvp && !(party && party == target->player->party);
}

/* The killer is NULL when there is none. */
static void die(struct entity *entity, const struct entity *killer)
{
    movement_stop(entity);
    timer_stop(&entity->windup);
    effects_end_lasting(entity);
    world_of(entity)->totals.deaths++;

    Sl__Death death = SL__DEATH__INIT;
    death.subject_id = entity->state.id;
    death.killer_id = killer ? killer->state.id : 0;
    call_all(entity, DETAIL_NEAR, MESSAGE(DEATH, death, &death));
    if (killer)
        also_tell(killer);

    if (entity->player)
        player_await_respawn(entity);
    else if (entity->monster)
        monster_died(entity);
}

static Sl__HealthChange describe_change(const struct entity *source, const struct entity *subject,
                                        uint32_t amount)
{
    Sl__HealthChange change = SL__HEALTH_CHANGE__INIT;
    change.subject_id = subject->state.id;
    change.source_id = source->state.id;
    change.amount = amount;
    change.hp_left = subject->state.hp;
    return change;
}

void combat_damage(struct entity *attacker, struct entity *target, uint32_t damage)
{
    uint32_t through_defence = damage > target->defence ? damage - target->defence : 1;
    uint32_t lost_hp = lesser(through_defence, target->state.hp);
    target->state.hp -= lost_hp;
    entity_mark_changed(target);
    world_of(target)->totals.hits_dealt[attacker->state.kind]++;
    world_of(target)->totals.hits_taken[target->state.kind]++;

    Sl__HealthChange change = describe_change(attacker, target, lost_hp);
    call_all(target, DETAIL_NEAR, MESSAGE(DAMAGE, damage, &change));
    also_tell(attacker);

    if (entity_is_alive(target))
        monster_provoke(target, attacker, lost_hp);
    else
        die(target, attacker);
}

void combat_heal(const struct entity *healer, struct entity *target, uint32_t heal)
{
    uint32_t gained_hp = lesser(heal, target->state.max_hp - target->state.hp);
    if (gained_hp == 0)
        return;
    target->state.hp += gained_hp;
    entity_mark_changed(target);

    Sl__HealthChange change = describe_change(healer, target, gained_hp);
    call_all(target, DETAIL_NEAR, MESSAGE(HEAL, heal, &change));
    also_tell(healer);
}

void combat_set_hp(struct entity *entity, uint32_t hp)
{
    bool was_alive = entity_is_alive(entity);
    entity->state.hp = hp;
    if (entity->state.max_hp < hp)
        entity->state.max_hp = hp;
    entity_mark_changed(entity);
    if (was_alive && hp == 0)
        die(entity, NULL);
    if (!was_alive && hp > 0 && entity->monster)
        monster_settle(entity);
}
