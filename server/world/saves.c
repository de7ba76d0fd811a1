#include "saves.h"

#include <proto/point.h>

#include "realm.h"

enum {
    AUTOSAVE_MS = 3000
};

struct saved_player {
    Sl__PlayerRecord record;
    Sl__Point position;
};

uint64_t saves_include(struct player *player)
{
    struct world *world = world_of(player->entity);
    if (player->saved_tick != world->tick)
        arrput(world->saves.due, player);
    player->saved_tick = world->tick;
    return world->saves.last_id + 1;
}

uint64_t saves_include_friendship(struct world *world, uint32_t player_id, uint32_t friend_id,
                                  bool ended)
{
    Sl__Save__Friendship friendship = SL__SAVE__FRIENDSHIP__INIT;
    friendship.player_id = player_id;
    friendship.friend_id = friend_id;
    friendship.ended = ended;
    arrput(world->saves.friendships, friendship);
    return world->saves.last_id + 1;
}

static void autosave(struct entity *entity)
{
    struct world *world = world_of(entity);
    struct player *player = entity->player;
    if (entity->changed_tick > player->saved_tick)
        saves_include(player);
    timer_start(&world->after_moving, &player->autosave, tick_after_ms(world, AUTOSAVE_MS),
                autosave, entity);
}

void saves_start_autosave(struct player *player)
{
    struct world *world = world_of(player->entity);
    uint32_t delay_ticks = 1 + player->id % ticks_from_ms(world, AUTOSAVE_MS);
    timer_start(&world->after_moving, &player->autosave, world->tick + delay_ticks, autosave,
                player->entity);
}

void saves_clear(struct saves *saves)
{
    arrclear(saves->due);
    arrclear(saves->friendships);
    arrclear(saves->message.players);
    arrclear(saves->message.friendships);
    saves->message.save_id = 0;
}

static void describe_player(const struct player *player, struct saved_player *saved)
{
    const struct entity *entity = player->entity;
    saved->position = point_of_vec2(entity->state.position);
    saved->record = (Sl__PlayerRecord)SL__PLAYER_RECORD__INIT;
    saved->record.player_id = player->id;
    saved->record.name = (char *)player_name(player);
    saved->record.scene = (char *)entity->scene->plan->name;
    saved->record.position = &saved->position;
    saved->record.heading = entity->state.heading;
    saved->record.hp = entity->state.hp;
    saved->record.look = entity->own_look;
    if (player->guild)
        saved->record.guild = player->guild->name;
}

void saves_finish(struct saves *saves)
{
    Sl__Save *save = &saves->message;
    save->n_players = arrlenu(saves->due);
    save->n_friendships = arrlenu(saves->friendships);
    if (save->n_players + save->n_friendships == 0)
        return;
    save->save_id = ++saves->last_id;
    arrsetlen(saves->players, save->n_players);
    for (size_t i = 0; i < save->n_players; i++) {
        describe_player(saves->due[i], &saves->players[i]);
        arrput(save->players, &saves->players[i].record);
    }
    for (size_t i = 0; i < save->n_friendships; i++)
        arrput(save->friendships, &saves->friendships[i]);
}

void saves_free(struct saves *saves)
{
    arrfree(saves->due);
    arrfree(saves->friendships);
    arrfree(saves->players);
    arrfree(saves->message.players);
    arrfree(saves->message.friendships);
}
