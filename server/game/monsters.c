#include <game/monsters.h>

#include <nav/walls.h>

#include <game/ai_state.h>
#include <game/combat.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/statuses.h>

#include "explain.h"
#include "tactics.h"
#include "threat.h"

enum {
    NOTICE_WITHIN_MS = 500,
    MIN_PLAYERS_NOTICED_PER_TICK = 256,
    GIVE_UP_CHECK_MS = 2000,
};

/* ---- At peace ---- */

/* A stroll ends at the first wall, so it never needs a path. */
static void think_rested(struct entity *monster)
{
    const struct monster *own = monster_of(monster);
    if (own->type->wander_m == 0 || !movement_is_standing(monster))
        return;
    if (!entity_has_observer(monster)) {
        entity_want_seen(monster, true); /* it sleeps until then */
        return;
    }
    struct vec2 goal = rng_in_disc(&monster->scene->rng, own->home, own->type->wander_m);
    monster_set_state(monster, AI_WANDERING);
    movement_walk_to(monster,
                     walls_stop_line(ground_under(monster), monster->state.position, goal));

    /* One that a status holds has not set off, so no stop will wake it. */
    if (movement_is_standing(monster) && creature_of(monster)->base_speed_m_s > 0)
        monster_settle(monster);
}

/* On average it rests as long as it walked. */
static void think_wandered(struct entity *monster)
{
    monster_rest(monster, 2 * (sim_of(monster)->tick - monster_of(monster)->state_since_tick - 1));
}

/* ---- At war ---- */

static bool is_in_sight(const struct entity *monster, const struct entity *player)
{
    return !monster_of(monster)->type->needs_sight ||
           walls_allow_line(ground_under(monster), monster->state.position, player->state.position);
}

static void notice_nearest_player(struct entity *monster)
{
    struct monster *own = monster_of(monster);
    if (own->type->aggro_m == 0)
        return;
    struct entity_list players = scene_find_in_circle(monster->scene, monster->state.position,
                                                      own->type->aggro_m, CATEGORY_PLAYER);
    const struct entity *nearest = NULL;
    float nearest_m = INFINITY;
    for (size_t i = 0; i < players.count; i++) {
        const struct entity *player = players.items[i];
        float distance_m = entity_distance_m(monster, player);
        if (distance_m < nearest_m && monsters_can_notice(player) && is_in_sight(monster, player)) {
            nearest = player;
            nearest_m = distance_m;
        }
    }
    if (nearest)
        threat_add(&own->threat, nearest, 0);
}

/* Now and then it forgets those whom it has no way to strike. One that never walks is a fixture,
 * such as a target dummy, and stays in the fight. */
static bool gives_up(struct entity *monster)
{
    const struct monster *own = monster_of(monster);
    const struct sim *sim = sim_of(monster);
    uint32_t fought_ticks = sim->tick - own->state_since_tick;
    if (!game_of(monster)->rules.monsters_give_up || own->creature.base_speed_m_s == 0 ||
        fought_ticks == 0 || fought_ticks % ticks_from_ms(sim, GIVE_UP_CHECK_MS) != 0)
        return false;
    threat_prune(monster, tactics_has_way_to);
    return own->threat.count == 0;
}

/* Why it stops fighting, or NULL. Going home cures it, so with nobody left to fight it first waits
 * out its harmful statuses, which outlive their caster. */
static const char *reason_to_go_home(struct entity *monster)
{
    const struct monster *own = monster_of(monster);
    float leash_m = own->type->leash_m;
    if (leash_m > 0 && vec2_distance(monster->state.position, own->home) > leash_m)
        return "it is past its leash";
    threat_prune(monster, NULL);
    if (own->threat.count == 0)
        notice_nearest_player(monster);
    if (own->threat.count == 0)
        return statuses_include_harmful(monster) ? NULL : "nobody is left to fight";
    return gives_up(monster) ? "it has no way to its attackers" : NULL;
}

static void go_home(struct entity *monster)
{
    monster_forget_fight(monster);
    monster_set_state(monster, AI_RETURNING);
    timer_stop(&creature_of(monster)->windup);
    statuses_end_harmful(monster);
    movement_walk_to(monster, monster_of(monster)->home);
}

static void engage_most_hated(struct entity *monster)
{
    struct monster *own = monster_of(monster);
    const struct threat *top = threat_top(&own->threat);
    struct entity *target = sim_of(monster)->slots[top->slot];
    if (target->state.id != own->target_id && top->amount > 0)
        EXPLAIN(NOTE_DECISION, monster, target, "%s turns on %s, who has the most threat: %u",
                monster->state.name, target->state.name, top->amount);
    else if (target->state.id != own->target_id)
        EXPLAIN(NOTE_DECISION, monster, target,
                "%s turns on %s, %.1f m away, the first that it noticed; nobody has hurt it",
                monster->state.name, target->state.name, entity_distance_m(monster, target));
    own->target_id = target->state.id;
    tactics_engage(monster, target);
}

static void think_fighting(struct entity *monster)
{
    const char *reason = reason_to_go_home(monster);
    if (reason) {
        EXPLAIN(NOTE_DECISION, monster, NULL, "%s goes home: %s", monster->state.name, reason);
        go_home(monster);
    } else if (monster_of(monster)->threat.count > 0) {
        engage_most_hated(monster);
    } else {
        movement_stop(monster);
    }
    creature_think_after(monster, 1);
}

static void think_returning(struct entity *monster)
{
    if (!movement_is_standing(monster))
        return;
    combat_heal(actor_of(monster), monster, monster->state.max_hp);
    monster_settle(monster);
    event_raise(game_of(monster), EVENT_RESET, creature_type_name(monster), monster->state.id, 0);
}

/* ---- Dead ---- */

static void think_corpse(struct entity *monster)
{
    uint32_t respawn_ticks = monster_respawn_ticks(monster);
    if (respawn_ticks == 0) {
        entity_destroy(monster);
        return;
    }
    entity_leave_scene(monster);
    script_timers_cancel_all(monster);
    monster_set_state(monster, AI_GONE);
    creature_think_after(monster, respawn_ticks - monster_corpse_ticks(monster));
}

static void appear_at_home(struct entity *monster)
{
    struct monster_stats stats = monster_of(monster)->born_with;
    monster->state.hp = monster->state.max_hp = stats.max_hp;
    creature_of(monster)->defence = stats.defence;
    creature_of(monster)->own_look = stats.look;
    creature_of(monster)->base_speed_m_s = stats.speed_m_s;
    arrclear(creature_of(monster)->cooldowns);
    creature_reset_skills(monster);
    properties_reset(monster);
    entity_enter_scene(monster, monster_of(monster)->home);
    monster_settle(monster);
    event_raise(game_of(monster), EVENT_SPAWN, creature_type_name(monster), monster->state.id, 0);
}

void monster_think(struct entity *monster)
{
    static void (*const by_state[])(struct entity *) = {
        [AI_RESTING] = think_rested,    [AI_WANDERING] = think_wandered,
        [AI_FIGHTING] = think_fighting, [AI_RETURNING] = think_returning,
        [AI_CORPSE] = think_corpse,     [AI_GONE] = appear_at_home,
    };
    by_state[monster_of(monster)->ai_state](monster);
}

/* ---- Spawning ---- */

void monster_make_home(struct entity *monster, struct vec2 home)
{
    struct scene_state *scene = state_of_scene(monster->scene);
    monster_of(monster)->home = home;
    scene->widest_aggro_m = fmaxf(scene->widest_aggro_m, monster_of(monster)->type->aggro_m);
}

static struct entity *spawn(struct scene *scene, struct vec2 home, const char *name,
                            const struct monster_type *type, bool is_wild)
{
    struct entity *monster = creature_create(scene, KIND_MONSTER, name ? name : type->name,
                                             sizeof(struct monster), type->hp);
    struct monster *own = monster_of(monster);
    own->type = type;
    own->is_wild = is_wild;
    own->born_with = (struct monster_stats){type->hp, type->defence, type->look, type->speed_m_s};
    if (type->aggro_m > 0)
        monster->categories |= CATEGORY_AGGRESSIVE;
    monster_make_home(monster, ground_nearest_free(scene->template->ground, home));
    appear_at_home(monster);
    return monster;
}

struct entity *monster_spawn_wild(struct scene *scene, struct vec2 home, const char *name,
                                  const struct monster_type *type)
{
    return spawn(scene, home, name, type, true);
}

struct entity *monster_spawn_custom(struct scene *scene, struct vec2 home, const char *name,
                                    const struct monster_type *type)
{
    struct custom_type {
        struct monster_type type;
        const struct skill *skill;
    } *copy = allocate_zeroed(1, sizeof *copy);
    *copy = (struct custom_type){*type, type->skill_count > 0 ? type->skills[0] : NULL};
    copy->type.skills = &copy->skill;
    return spawn(scene, home, name, &copy->type, false);
}

void monster_release(struct entity *monster)
{
    if (!monster_of(monster)->is_wild)
        free((void *)monster_of(monster)->type);
}

/* ---- Waking ---- */

static void alert_monsters_near(const struct entity *player)
{
    float widest_aggro_m = state_of_scene(player->scene)->widest_aggro_m;
    if (widest_aggro_m == 0 || !monsters_can_notice(player))
        return;
    struct entity_list near = scene_find_in_circle(player->scene, player->state.position,
                                                   widest_aggro_m, CATEGORY_AGGRESSIVE);
    for (size_t i = 0; i < near.count; i++) {
        struct entity *monster = near.items[i];
        if (monster_is_idle(monster) &&
            entity_distance_m(monster, player) <= monster_of(monster)->type->aggro_m &&
            is_in_sight(monster, player))
            monster_start_fight(monster, 0);
    }
}

/* Players do the looking, because they are fewer, and a monster far from all then does nothing. */
void monsters_notice_players(struct game *game)
{
    size_t count = arrlenu(game->players);
    size_t share = count / ticks_from_ms(game->sim, NOTICE_WITHIN_MS) + 1;
    if (share < MIN_PLAYERS_NOTICED_PER_TICK)
        share = MIN_PLAYERS_NOTICED_PER_TICK;
    for (size_t i = 0; i < share && i < count; i++) {
        game->next_player_to_notice = (game->next_player_to_notice + 1) % count;
        alert_monsters_near(game->players[game->next_player_to_notice]);
    }
}
