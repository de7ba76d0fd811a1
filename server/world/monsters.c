#include "monsters.h"

#include "combat.h"
#include "movement.h"
#include "players.h"
#include "scene.h"
#include "tactics.h"
#include <nav/walls.h>

enum {
    CORPSE_MS = 5000,
    LONGEST_FIRST_REST_MS = 3000,
    NOTICE_WITHIN_MS = 500,
    MIN_PLAYERS_NOTICED_PER_TICK = 256,
};

static void set_mood(struct entity *entity, enum mood mood)
{
    entity->monster->mood = mood;
    entity->monster->mood_since_tick = world_of(entity)->tick;
    entity->is_asleep = false;
}

static void think_after(struct entity *entity, uint32_t ticks)
{
    entity_think_at(entity, world_of(entity)->tick + ticks);
}

static void forget_fight(struct monster *monster)
{
    monster->threat.count = 0;
    monster->retry_tick = 0;
}

static bool is_idle(const struct monster *monster)
{
    return monster->mood == MOOD_RESTING || monster->mood == MOOD_WANDERING;
}

/* ---- At peace ---- */

/* For a random time, so that a camp does not set off as one. */
static void rest(struct entity *entity, uint32_t longest_ticks)
{
    set_mood(entity, MOOD_RESTING);
    if (entity->monster->type.wander_m > 0)
        think_after(entity, 1 + rng_below(&entity->scene->rng, longest_ticks));
    else
        timer_stop(&entity->thought);
}

void monster_settle(struct entity *entity)
{
    forget_fight(entity->monster);
    rest(entity, ticks_from_ms(world_of(entity), LONGEST_FIRST_REST_MS));
}

/* A stroll ends at the first wall, so it never needs a path. */
static void think_rested(struct entity *entity)
{
    const struct monster *monster = entity->monster;
    struct scene *scene = entity->scene;
    if (monster->type.wander_m == 0 || !movement_is_standing(entity))
        return;
    if (!scene_has_observer_of(entity)) {
        entity->is_asleep = true;
        return;
    }
    struct vec2 goal = rng_in_disc(&scene->rng, monster->home, monster->type.wander_m);
    set_mood(entity, MOOD_WANDERING);
    movement_walk_to(entity, walls_stop_line(&scene->plan->ground, entity->state.position, goal));
}

/* On average it rests as long as it walked. */
static void think_wandered(struct entity *entity)
{
    rest(entity, 2 * (world_of(entity)->tick - entity->monster->mood_since_tick - 1));
}

/* ---- At war ---- */

static void start_fight(struct entity *entity, uint32_t delay_ticks)
{
    set_mood(entity, MOOD_FIGHTING);
    movement_stop(entity);
    think_after(entity, delay_ticks);
}

static struct entity *notice_nearest_player(struct entity *entity)
{
    struct monster *monster = entity->monster;
    if (monster->type.aggro_m == 0)
        return NULL;
    struct entity_list players = scene_find_in_circle(entity->scene, entity->state.position,
                                                      monster->type.aggro_m, CATEGORY_PLAYER);
    struct entity *nearest = NULL;
    for (size_t i = 0; i < players.count; i++)
        if (!nearest ||
            entity_distance_m(entity, players.items[i]) < entity_distance_m(entity, nearest))
            nearest = players.items[i];
    if (nearest)
        threat_add(&monster->threat, nearest, 0);
    return nearest;
}

static struct entity *pick_target(struct entity *entity)
{
    struct monster *monster = entity->monster;
    float leash_m = monster->type.leash_m;
    if (leash_m > 0 && vec2_distance(entity->state.position, monster->home) > leash_m)
        return NULL;
    struct entity *target = threat_pick_target(&monster->threat, entity->scene);
    return target ? target : notice_nearest_player(entity);
}

static void go_home(struct entity *entity)
{
    forget_fight(entity->monster);
    set_mood(entity, MOOD_RETURNING);
    timer_stop(&entity->windup);
    movement_walk_to(entity, entity->monster->home);
}

static void think_fighting(struct entity *entity)
{
    struct entity *target = pick_target(entity);
    if (target)
        tactics_engage(entity, target);
    else
        go_home(entity);
    think_after(entity, 1);
}

static void think_returning(struct entity *entity)
{
    if (!movement_is_standing(entity))
        return;
    combat_heal(entity, entity, entity->state.max_hp);
    monster_settle(entity);
}

void monster_provoke(struct entity *victim, const struct entity *attacker, uint32_t threat)
{
    struct monster *monster = victim->monster;
    if (!monster || !attacker->player || !(monster->is_wild || monster->type.aggro_m > 0))
        return;
    threat_add(&monster->threat, attacker, threat);
    if (is_idle(monster))
        start_fight(victim, 1);
}

bool monster_is_immune_to(const struct entity *entity, const struct entity *attacker)
{
    bool are_allies = entity->monster->is_wild && attacker->monster && attacker->monster->is_wild;
    return are_allies || entity->monster->mood == MOOD_RETURNING;
}

/* ---- Dead ---- */

/* At least 2: its observers see the corpse go in one tick, and the monster come in another. */
static uint32_t respawn_ticks(const struct entity *entity)
{
    uint32_t ticks = ticks_from_ms(world_of(entity), entity->monster->type.respawn_ms);
    return ticks < 2 ? 2 : ticks;
}

static uint32_t corpse_ticks(const struct entity *entity)
{
    uint32_t ticks = ticks_from_ms(world_of(entity), CORPSE_MS);
    bool is_cut_short = entity->monster->type.respawn_ms > 0 && respawn_ticks(entity) <= ticks;
    return is_cut_short ? respawn_ticks(entity) - 1 : ticks;
}

void monster_died(struct entity *entity)
{
    set_mood(entity, MOOD_CORPSE);
    think_after(entity, corpse_ticks(entity));
}

static void think_corpse(struct entity *entity)
{
    if (entity->monster->type.respawn_ms == 0) {
        entity_destroy(entity);
        return;
    }
    entity_leave_scene(entity);
    set_mood(entity, MOOD_GONE);
    think_after(entity, respawn_ticks(entity) - corpse_ticks(entity));
}

static void appear_at_home(struct entity *entity)
{
    entity->state.hp = entity->state.max_hp;
    arrclear(entity->cooldowns);
    entity_enter_scene(entity, entity->scene, entity->monster->home);
    monster_settle(entity);
}

static const entity_action think_by_mood[] = {
    [MOOD_RESTING] = think_rested,    [MOOD_WANDERING] = think_wandered,
    [MOOD_FIGHTING] = think_fighting, [MOOD_RETURNING] = think_returning,
    [MOOD_CORPSE] = think_corpse,     [MOOD_GONE] = appear_at_home,
};

static void think(struct entity *entity)
{
    think_by_mood[entity->monster->mood](entity);
}

/* ---- Spawning ---- */

void monster_make_home(struct entity *entity, struct vec2 home)
{
    struct scene *scene = entity->scene;
    entity->monster->home = home;
    scene->widest_aggro_m = fmaxf(scene->widest_aggro_m, entity->monster->type.aggro_m);
}

static struct entity *spawn(struct scene *scene, struct vec2 home, const char *name,
                            const struct monster_type *type)
{
    struct entity *entity =
        entity_create(scene, SL__ENTITY_KIND__KIND_MONSTER, name ? name : type->name, think);
    entity->monster = allocate_zeroed(1, sizeof *entity->monster);
    entity->monster->type = *type;
    entity->state.max_hp = type->hp;
    entity->defence = type->defence;
    entity->own_look = type->look;
    entity->pace_m_s = type->speed_m_s;
    if (type->aggro_m > 0)
        entity->categories |= CATEGORY_AGGRESSIVE;
    monster_make_home(entity, ground_nearest_free(&scene->plan->ground, home));
    appear_at_home(entity);
    return entity;
}

struct entity *monster_spawn_wild(struct scene *scene, struct vec2 home, const char *name,
                                  const struct monster_type *type)
{
    struct entity *entity = spawn(scene, home, name, type);
    entity->monster->is_wild = true;
    return entity;
}

struct entity *monster_spawn_custom(struct scene *scene, struct vec2 home, const char *name,
                                    const struct monster_type *type)
{
    struct entity *entity = spawn(scene, home, name, type);
    entity->monster->only_skill = type->skill_count > 0 ? type->skills[0] : NULL;
    entity->monster->type.skills = &entity->monster->only_skill;
    return entity;
}

void monsters_populate(struct scene *scene)
{
    const struct scene_plan *plan = scene->plan;
    for (size_t i = 0; i < plan->camp_count; i++) {
        const struct camp *camp = &plan->camps[i];
        for (uint32_t made = 0; made < camp->count; made++) {
            struct vec2 home =
                ground_pick_free(&plan->ground, camp->area.lower, camp->area.upper, &scene->rng);
            monster_spawn_wild(scene, home, NULL, camp->type);
        }
    }
}

/* ---- Waking ---- */

static void alert_monsters_near(const struct entity *player)
{
    struct scene *scene = player->scene;
    if (scene->widest_aggro_m == 0 || !entity_is_alive(player))
        return;
    struct entity_list near = scene_find_in_circle(scene, player->state.position,
                                                   scene->widest_aggro_m, CATEGORY_AGGRESSIVE);
    for (size_t i = 0; i < near.count; i++) {
        struct entity *entity = near.items[i];
        if (is_idle(entity->monster) &&
            entity_distance_m(entity, player) <= entity->monster->type.aggro_m)
            start_fight(entity, 0);
    }
}

/* Players do the looking, because they are fewer, and a monster far from all then does nothing. */
void monsters_notice_players(struct world *world)
{
    size_t count = arrlenu(world->realm.players);
    size_t share = count / ticks_from_ms(world, NOTICE_WITHIN_MS) + 1;
    if (share < MIN_PLAYERS_NOTICED_PER_TICK)
        share = MIN_PLAYERS_NOTICED_PER_TICK;
    for (size_t i = 0; i < share && i < count; i++) {
        world->next_player_to_notice = (world->next_player_to_notice + 1) % count;
        alert_monsters_near(world->realm.players[world->next_player_to_notice]->entity);
    }
}

void monsters_wake_seen(struct scene *scene)
{
    size_t count;
    const struct aoi_event *events = aoi_events(scene->aoi, &count);
    scene->world->totals.aoi_events += count;
    for (size_t i = 0; i < count; i++) {
        struct entity *seen = scene->world->slots[events[i].target_user];
        if (events[i].old_level == 0 && seen->is_asleep)
            monster_settle(seen);
    }
}
