#include <game/creatures.h>

#include <game/events.h>

struct entity *creature_create(struct scene *scene, enum kind kind, const char *name,
                               size_t component_bytes, uint32_t max_hp)
{
    static const uint32_t categories[] = {[KIND_PLAYER] = CATEGORY_PLAYER,
                                          [KIND_MONSTER] = CATEGORY_MONSTER,
                                          [KIND_NPC] = CATEGORY_NPC};
    struct entity *entity = entity_create(scene, (uint8_t)kind, name, component_bytes);
    entity->state.hp = entity->state.max_hp = max_hp;
    entity->categories = categories[kind];
    properties_reset(entity);
    return entity;
}

void creature_release(struct entity *creature)
{
    struct creature *own = creature_of(creature);
    struct timer *timers[] = {&own->think, &own->windup, &own->flight, &own->disguise,
                              &own->status};
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        timer_stop(timers[i]);
    script_timers_cancel_all(creature);
    arrfree(own->own_skills);
    arrfree(own->cooldowns);
    arrfree(own->statuses);
}

const char *creature_type_name(const struct entity *creature)
{
    if (is_player(creature))
        return "player";
    return is_monster(creature) ? monster_of(creature)->type->name : npc_of(creature)->type->name;
}

/* ---- Skills ---- */

struct skill_list creature_skills(const struct entity *creature)
{
    const struct creature *own = creature_of(creature);
    if (own->has_own_skills)
        return (struct skill_list){false, own->own_skills, arrlenu(own->own_skills)};
    if (is_monster(creature)) {
        const struct monster_type *type = monster_of(creature)->type;
        return (struct skill_list){false, type->skills, type->skill_count};
    }
    if (!is_player(creature))
        return (struct skill_list){0};
    const struct player_type *type = &game_of(creature)->content->player;
    return (struct skill_list){type->skill_count == 0, type->skills, type->skill_count};
}

bool creature_has_skill(const struct entity *creature, const struct skill *skill)
{
    struct skill_list list = creature_skills(creature);
    for (size_t i = 0; i < list.count; i++)
        if (list.skills[i] == skill)
            return true;
    return list.is_any;
}

void creature_set_skills(struct entity *creature, const struct skill *const *skills, size_t count)
{
    struct creature *own = creature_of(creature);
    own->has_own_skills = true;
    arrclear(own->own_skills);
    for (size_t i = 0; i < count; i++)
        arrput(own->own_skills, skills[i]);
    if (is_player(creature))
        entity_mark_dirty(creature, DIRTY_SKILLS);
}

void creature_reset_skills(struct entity *creature)
{
    creature_of(creature)->has_own_skills = false;
    arrfree(creature_of(creature)->own_skills);
}

/* ---- Others ---- */

void creature_think_after(struct entity *creature, uint32_t ticks)
{
    timer_start(&creature_of(creature)->think, creature, TIMER_THINK, BEFORE_MOVING,
                sim_of(creature)->tick + ticks);
}

struct actor actor_of(const struct entity *creature)
{
    return (struct actor){.id = creature->state.id,
                          .player_id = creature->state.player_id,
                          .party_id = creature->team,
                          .kind = creature->state.kind,
                          .is_wild = is_monster(creature) && monster_of(creature)->is_wild};
}

bool creature_has_grace(const struct entity *creature)
{
    return is_player(creature) && plan_of(creature)->grace_ms > 0 &&
           player_of(creature)->grace_end_tick > sim_of(creature)->tick;
}

/* ---- Finding ---- */

struct entity *creature_find_living(const struct scene *scene, uint32_t id)
{
    struct entity *entity = entity_find(scene->sim, id);
    bool is_here = entity && entity->scene == scene && entity_is_present(entity);
    return is_here && is_alive(entity) ? entity : NULL;
}

struct entity *player_find_loaded(const struct game *game, uint32_t player_id)
{
    return hash_map_find(game->players_by_id, KEY_OF(player_id));
}

struct entity *player_find(const struct game *game, uint32_t player_id)
{
    struct entity *player = player_find_loaded(game, player_id);
    return player && entity_is_present(player) ? player : NULL;
}

struct entity *player_find_name(const struct game *game, struct bytes name)
{
    return player_find(game, social_find_online(game->social, name));
}

struct entity *creature_find_named(const struct game *game, const char *name)
{
    struct entity *player = player_find_name(game, text_key(name));
    return player ? player : entity_find_label(game->sim, name);
}

struct entity_list keep_living(struct entity_list found)
{
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (is_alive(found.items[i]))
            found.items[kept++] = found.items[i];
    return (struct entity_list){found.items, kept};
}
