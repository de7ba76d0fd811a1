/* Each value is added by itself, so that neither padding nor an address reaches the hash. */
#include <xxhash.h>

#include "cooldowns.h"
#include "monsters.h"
#include "npcs.h"
#include "realm.h"

struct digest {
    const struct skill *skills;
    uint64_t hash;
    uint32_t *words; /* not yet in the hash */
};

#define ADD_WORDS(digest, ...)                                                                     \
    add_words(digest, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void add_words(struct digest *digest, const uint32_t *words, size_t count)
{
    memcpy(arraddnptr(digest->words, count), words, count * sizeof *words);
}

static void flush(struct digest *digest)
{
    size_t size = arrlenu(digest->words) * sizeof *digest->words;
    digest->hash = XXH3_64bits_withSeed(digest->words, size, digest->hash);
    arrclear(digest->words);
}

static uint32_t bits_of(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint32_t word_of(const char *text)
{
    return (uint32_t)XXH3_64bits(text, strlen(text));
}

static void add_point(struct digest *digest, struct vec2 point)
{
    ADD_WORDS(digest, bits_of(point.x), bits_of(point.y));
}

static void add_walk(struct digest *digest, const struct entity *entity)
{
    const struct walk *walk = &entity->walk;
    add_point(digest, entity->state.position);
    ADD_WORDS(digest, entity->state.heading, bits_of(entity->pace_m_s), walk->gait);
    if (walk->gait == GAIT_STANDING)
        return;
    bool is_queued = walk->gait == GAIT_AWAITING_PATH;
    ADD_WORDS(digest, bits_of(entity->state.speed_m_s), bits_of(walk->walked_m),
              is_queued && walk->request.next ? entity_of_request(walk->request.next)->state.id
                                              : 0);
    add_point(digest, walk->leg_start);
    add_point(digest, entity->state.destination);
    add_point(digest, walk->goal);
    for (size_t i = 0; i < arrlenu(walk->turns); i++)
        add_point(digest, walk->turns[i]);
}

static void add_skill(struct digest *digest, const struct skill *skill)
{
    ADD_WORDS(digest, (uint32_t)(skill - digest->skills));
}

static void add_cooldowns(struct digest *digest, const struct cooldown *cooldowns)
{
    for (size_t i = 0; i < arrlenu(cooldowns); i++) {
        add_skill(digest, cooldowns[i].skill);
        ADD_WORDS(digest, cooldowns[i].ready_tick);
    }
}

static void add_combat(struct digest *digest, const struct entity *entity)
{
    ADD_WORDS(digest, entity->state.hp, entity->state.max_hp, entity->defence,
              entity->windup.due_tick, entity->flight.due_tick, bits_of(entity->flight_view_m),
              entity->disguise.due_tick, entity->disguise_look);
    if (timer_is_running(&entity->windup)) {
        add_skill(digest, entity->cast.skill);
        ADD_WORDS(digest, entity->cast.target_id, entity->cast.is_aimed);
        add_point(digest, entity->cast.aim);
    }
    add_cooldowns(digest, entity->cooldowns);
}

static void add_monster(struct digest *digest, const struct monster *monster)
{
    ADD_WORDS(digest, monster->mood, monster->mood_since_tick, monster->retry_tick,
              monster->is_wild, bits_of(monster->type.aggro_m), bits_of(monster->type.leash_m),
              bits_of(monster->type.wander_m), monster->type.respawn_ms);
    for (size_t i = 0; i < monster->type.skill_count; i++)
        add_skill(digest, monster->type.skills[i]);
    add_point(digest, monster->home);
    add_point(digest, monster->chase_goal);
    for (uint32_t i = 0; i < monster->threat.count; i++)
        ADD_WORDS(digest, monster->threat.threats[i].serial, monster->threat.threats[i].amount);
}

static void add_group(struct digest *digest, const struct group *group)
{
    if (group)
        ADD_WORDS(digest, group->scope, word_of(group->name), group->member_count,
                  arrlenu(group->online) > 0 ? group->online[0]->id : 0);
}

static void add_player(struct digest *digest, const struct player *player)
{
    const struct view_radii *view = &player->entity->own_view;
    ADD_WORDS(digest, player->id, player->place_in_realm, player->saved_tick,
              player->autosave.due_tick, (uint32_t)player->awaited_save_id, player->is_owed_roster,
              player->entity->has_own_view, bits_of(view->margin_m));
    for (uint32_t i = 0; i < view->level_count; i++)
        ADD_WORDS(digest, bits_of(view->radii_m[i]));
    add_group(digest, player->party);
    add_group(digest, player->guild);
    for (size_t i = 0; i < arrlenu(player->friends); i++)
        ADD_WORDS(digest, player->friends[i].player_id);
    for (size_t i = 0; i < arrlenu(player->invitations); i++) {
        struct invitation invitation = player->invitations[i];
        ADD_WORDS(digest, invitation.inviter_id, invitation.scope, invitation.expiry_tick);
    }
}

static void add_entity(struct digest *digest, const struct entity *entity)
{
    const struct entity_state *state = &entity->state;
    ADD_WORDS(digest, state->id, state->slot, state->scene_index, word_of(state->name),
              entity->own_look, entity->is_asleep, entity->thought.due_tick);
    add_walk(digest, entity);
    add_combat(digest, entity);
    if (entity->player)
        add_player(digest, entity->player);
    else if (entity->monster)
        add_monster(digest, entity->monster);
    else
        ADD_WORDS(digest, (uint32_t)entity->npc->route_place);
    flush(digest);
}

uint64_t world_hash(const struct world *world)
{
    struct digest digest = {.skills = world->content->skills};
    ADD_WORDS(&digest, world->tick, world->last_id, (uint32_t)world->saves.last_id,
              (uint32_t)world->saves.on_disk_id, (uint32_t)world->next_player_to_notice,
              (uint32_t)arrlenu(world->realm.held_notices));
    for (size_t i = 0; i < world->content->scene_count; i++) {
        uint64_t rng_state = world->scenes[i].rng.state;
        ADD_WORDS(&digest, (uint32_t)rng_state, (uint32_t)(rng_state >> 32));
    }
    for (const struct hash_map *at = world->realm.guilds; at; at = hash_map_next(at))
        add_group(&digest, hash_map_value(at));
    for (const struct hash_map *at = world->absentees; at; at = hash_map_next(at)) {
        const struct absentee *absentee = hash_map_value(at);
        ADD_WORDS(&digest, absentee->player_id);
        add_cooldowns(&digest, absentee->cooldowns);
    }
    flush(&digest);
    for (const struct hash_map *at = world->entities_by_id; at; at = hash_map_next(at))
        add_entity(&digest, hash_map_value(at));
    arrfree(digest.words);
    return digest.hash;
}
