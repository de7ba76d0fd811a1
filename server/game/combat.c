#include <game/combat.h>

#include <game/ai_state.h>
#include <game/buffs.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/statuses.h>

#include "announce.h"
#include "explain.h"

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static const char *immunity(const struct entity *target)
{
    if (is_player(target))
        return creature_has_grace(target) ? "it has just respawned" : NULL;
    if (is_monster(target))
        return monster_of(target)->ai_state == AI_RETURNING ? "it is on its way home" : NULL;
    return "it is an NPC";
}

bool combat_can_be_hurt(const struct entity *target)
{
    return !immunity(target);
}

const char *combat_protection(struct actor attacker, const struct entity *target)
{
    bool are_players = attacker.kind == KIND_PLAYER && is_player(target);
    if (target->state.id == attacker.id ||
        (are_players && target->state.player_id == attacker.player_id))
        return "it is the caster";
    if (are_players && attacker.party_id && attacker.party_id == target->team)
        return "it is in the same party";
    if (are_players && !plan_of(target)->pvp)
        return "the scene has no pvp";
    if (attacker.is_wild && is_monster(target) && monster_of(target)->is_wild)
        return "both are monsters from the table";
    return immunity(target);
}

static void die(struct entity *creature, struct actor killer)
{
    struct game *game = game_of(creature);
    EXPLAIN(NOTE_EVENT, creature, NULL, "%s dies", creature->state.name);
    movement_stop(creature);
    timer_stop(&creature_of(creature)->windup);
    buffs_end(creature);
    statuses_end_all(creature);
    statuses_refresh(creature);
    game->totals.deaths++;
    announce_death(creature, killer);
    event_raise(game, EVENT_DEATH, creature_type_name(creature), creature->state.id, killer.id);

    if (is_player(creature))
        creature_think_after(creature, ticks_from_ms(game->sim, PLAYER_RESPAWN_MS));
    else if (is_monster(creature))
        monster_died(creature);
}

void combat_damage(struct actor attacker, struct entity *target, uint32_t damage)
{
    struct game *game = game_of(target);
    uint32_t defence = creature_of(target)->defence;
    uint32_t lost_hp = lesser(damage > defence ? damage - defence : 1, target->state.hp);
    target->state.hp -= lost_hp;
    entity_mark_changed(target);
    game->totals.hits_dealt[attacker.kind]++;
    game->totals.hits_taken[target->state.kind]++;
    announce_damage(target, attacker, lost_hp);
    EXPLAIN(NOTE_EVENT, target, NULL, "%s loses %u hp, and has %u", target->state.name, lost_hp,
            target->state.hp);

    struct entity *source = entity_find(game->sim, attacker.id);
    statuses_end_stealth(target);
    if (source)
        statuses_end_stealth(source);
    struct game_event *event =
        event_raise(game, EVENT_DAMAGE, creature_type_name(target), target->state.id, attacker.id);
    if (event)
        event->amount = lost_hp;

    if (is_alive(target))
        monster_provoke(target, source, lost_hp);
    else
        die(target, attacker);
}

void combat_heal(struct actor healer, struct entity *target, uint32_t heal)
{
    uint32_t gained_hp = lesser(heal, target->state.max_hp - target->state.hp);
    if (gained_hp == 0)
        return;
    target->state.hp += gained_hp;
    entity_mark_changed(target);
    announce_heal(target, healer, gained_hp);
    EXPLAIN(NOTE_EVENT, target, NULL, "%s gains %u hp, and has %u", target->state.name, gained_hp,
            target->state.hp);
}

void combat_set_hp(struct entity *creature, uint32_t hp)
{
    bool was_alive = is_alive(creature);
    creature->state.hp = hp;
    if (creature->state.max_hp < hp)
        creature->state.max_hp = hp;
    entity_mark_changed(creature);
    if (was_alive && hp == 0)
        die(creature, (struct actor){0});
    if (was_alive || hp == 0)
        return;
    statuses_refresh(creature);
    if (is_monster(creature))
        monster_settle(creature);
}

void combat_set_max_hp(struct entity *creature, uint32_t max_hp)
{
    uint32_t hp = creature->state.hp;
    bool has_just_come = is_player(creature) && is_alive(creature) &&
                         player_of(creature)->login_tick == sim_of(creature)->tick;
    if (has_just_come)
        hp += player_of(creature)->surplus_hp;
    creature->state.max_hp = max_hp;
    creature->state.hp = lesser(hp, max_hp);
    if (has_just_come)
        player_of(creature)->surplus_hp = hp - creature->state.hp;
    entity_mark_changed(creature);
}
