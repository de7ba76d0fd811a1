#include "players.h"

#include <proto/text.h>

#include "broadcast.h"
#include "combat.h"
#include "cooldowns.h"
#include "movement.h"
#include "realm.h"
#include "saves.h"
#include "scene.h"
#include "values.h"

enum {
    RESPAWN_MS = 5000
};

static struct player *if_online(struct player *player)
{
    return player && entity_is_present(player->entity) ? player : NULL;
}

struct player *player_find_loaded(const struct world *world, uint32_t player_id)
{
    return hash_map_find(world->realm.players_by_id, KEY_OF(player_id));
}

struct player *player_find(const struct world *world, uint32_t player_id)
{
    return if_online(player_find_loaded(world, player_id));
}

struct player *player_find_name(const struct world *world, struct bytes name)
{
    return if_online(realm_find_folded(world->realm.players_by_name, name));
}

/* ---- Death ---- */

void player_await_respawn(struct entity *entity)
{
    entity_think_at(entity, tick_after_ms(world_of(entity), RESPAWN_MS));
}

static void respawn(struct entity *entity)
{
    if (entity_is_alive(entity)) /* an order has revived it */
        return;
    combat_set_hp(entity, entity->state.max_hp);
    movement_jump(entity, entity->scene, scene_pick_spawn(entity->scene),
                  SL__DISPLACE__CAUSE__RESPAWN);
}

/* ---- Joining ---- */

static void come_online(struct player *player, struct vec2 position)
{
    struct entity *entity = player->entity;
    struct realm *realm = &world_of(entity)->realm;
    player->place_in_realm = (uint32_t)arrlenu(realm->players);
    arrput(realm->players, player);
    entity_enter_scene(entity, entity->scene, position);
    if (!entity_is_alive(entity))
        player_await_respawn(entity);
    saves_start_autosave(player);
    realm_came_online(player);
}

static struct player *create_player(struct scene *scene, const Sl__PlayerRecord *record)
{
    struct realm *realm = &scene->world->realm;
    struct player *player = allocate_zeroed(1, sizeof *player);
    player->id = record->player_id;
    player->folded_name = name_fold(bytes_of_text(record->name));
    player->entity = entity_create(scene, SL__ENTITY_KIND__KIND_PLAYER, record->name, respawn);
    player->entity->player = player;
    player->entity->state.player_id = player->id;
    hash_map_add(&realm->players_by_id, KEY_OF(player->id), player);
    hash_map_add(&realm->players_by_name, bytes_of_text(player->folded_name), player);
    return player;
}

/* One whose scene no longer exists starts again in the first, and keeps the rest. */
static void join_from_record(struct world *world, const Sl__PlayerRecord *record)
{
    struct scene *saved_scene = scene_find(world, record->scene);
    struct player *player = create_player(saved_scene ? saved_scene : world->scenes, record);
    struct entity *entity = player->entity;
    entity->own_look = record->look;
    entity->state.heading = (uint16_t)record->heading;
    if (*record->scene)
        entity->state.hp = record->hp;
    if (entity->state.max_hp < entity->state.hp)
        entity->state.max_hp = entity->state.hp;
    cooldowns_take_back(entity);
    realm_load(player, record);

    struct vec2 position;
    if (!saved_scene || !read_point(record->position, &position))
        position = scene_pick_spawn(entity->scene);
    come_online(player, position);
}

static void rejoin(struct player *player)
{
    struct entity *entity = player->entity;
    if (entity_is_present(entity)) {
        movement_stop(entity);
        realm_send_roster(player);
        return;
    }
    /* Its new client never knew the id that it fought under. */
    message_log_withhold_combat(&world_of(entity)->log, player->id);
    entity_renew_id(entity);
    come_online(player, entity->state.position);
}

void player_join(struct world *world, const Sl__PlayerRecord *record)
{
    struct player *known = player_find_loaded(world, record->player_id);
    struct bytes name = bytes_of_text(record->name);
    if (known)
        rejoin(known);
    else if (record->player_id != 0 && name_is_valid(name) &&
             !realm_find_folded(world->realm.players_by_name, name))
        join_from_record(world, record);
}

/* ---- Leaving ---- */

void player_leave(struct player *player)
{
    struct realm *realm = &world_of(player->entity)->realm;
    saves_include(player);
    realm_going_offline(player);
    timer_stop(&player->autosave);
    timer_stop(&player->entity->thought);
    entity_leave_scene(player->entity);
    arrlast(realm->players)->place_in_realm = player->place_in_realm;
    arrdelswap(realm->players, player->place_in_realm);
    arrput(realm->departed_ids, player->id);
}

static void destroy_player(struct realm *realm, struct player *player)
{
    hash_map_remove(&realm->players_by_id, KEY_OF(player->id));
    hash_map_remove(&realm->players_by_name, bytes_of_text(player->folded_name));
    realm_unload(player);
    cooldowns_put_aside(player->entity);
    entity_destroy(player->entity);
    free(player->folded_name);
    free(player);
}

void players_forget_departed(struct world *world)
{
    struct realm *realm = &world->realm;
    for (size_t i = 0; i < arrlenu(realm->departed_ids); i++) {
        struct player *player = player_find_loaded(world, realm->departed_ids[i]);
        if (player && !if_online(player))
            destroy_player(realm, player);
    }
    arrclear(realm->departed_ids);
}
