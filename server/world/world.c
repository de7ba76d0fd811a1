#include <world/world.h>

#include "broadcast.h"
#include "cooldowns.h"
#include "intents.h"
#include "monsters.h"
#include "movement.h"
#include "npcs.h"
#include "orders.h"
#include "realm.h"
#include "saves.h"
#include "scene.h"

enum {
    MAX_COMMAND_BYTES = 64 << 20 /* the list of guilds is one command */
};

struct world *world_create(const struct world_options *options, struct failure *failure)
{
    const struct content *content = options->content;
    struct world *world = allocate_zeroed(1, sizeof *world);
    world->content = content;
    world->tick_hz = options->tick_hz;
    world->arena.max_bytes = MAX_COMMAND_BYTES;
    sl__save__init(&world->saves.message);
    world->scenes = allocate_zeroed(content->scene_count, sizeof *world->scenes);

    for (size_t i = 0; i < content->scene_count; i++) {
        struct scene *scene = &world->scenes[i];
        scene->world = world;
        scene->plan = &content->scenes[i];
        if (!scene_open(scene, options, failure)) {
            world_destroy(world);
            return NULL;
        }
    }
    return world;
}

static void forget_last_tick(struct world *world)
{
    players_forget_departed(world);
    entities_forget_removed(world);
    message_log_clear(&world->log);
    saves_clear(&world->saves);
    orders_forget_errors(world);
    for (size_t i = 0; i < world->content->scene_count; i++)
        arrclear(world->scenes[i].changed_slots);
}

void world_destroy(struct world *world)
{
    while (arrlenu(world->realm.players) > 0)
        player_leave(arrlast(world->realm.players));
    players_forget_departed(world);
    while (world->entities_by_id)
        entity_destroy(hash_map_value(world->entities_by_id));
    forget_last_tick(world);

    for (size_t i = 0; i < world->content->scene_count; i++)
        scene_close(&world->scenes[i]);
    realm_free(world);
    cooldowns_forget_absentees(world);
    timers_free(&world->before_moving);
    timers_free(&world->after_moving);
    message_log_free(&world->log);
    saves_free(&world->saves);
    arena_free(&world->arena);
    arrfree(world->order_errors);
    arrfree(world->failed_orders);
    arrfree(world->slots);
    arrfree(world->free_slots);
    arrfree(world->moving_slots);
    arrfree(world->vacated_slots);
    free(world->scenes);
    free(world);
}

/* ---- Commands ---- */

static void note_saved(struct world *world, uint64_t save_id)
{
    if (save_id <= world->saves.on_disk_id || save_id > world->saves.last_id)
        return;
    world->saves.on_disk_id = save_id;
    realm_release_notices(world);
}

static void apply_command(struct world *world, const Sl__Command *command)
{
    struct player *player = player_find(world, command->player_id);
    switch (command->body_case) {
    case SL__COMMAND__BODY_INTENT:
        if (player)
            intent_apply(player->entity, command->intent);
        break;
    case SL__COMMAND__BODY_JOIN:
        player_join(world, command->join);
        break;
    case SL__COMMAND__BODY_LEAVE:
        if (player)
            player_leave(player);
        break;
    case SL__COMMAND__BODY_ORDER:
        order_apply(world, command->order);
        break;
    case SL__COMMAND__BODY_SAVED_THROUGH_ID:
        note_saved(world, command->saved_through_id);
        break;
    case SL__COMMAND__BODY_GUILDS:
        realm_load_guilds(world, command->guilds);
        break;
    default:
        break;
    }
}

/* In the first tick, so that sync finds them among its changes like any later arrival. */
static void populate(struct world *world)
{
    for (size_t i = 0; i < world->content->scene_count; i++) {
        npcs_populate(&world->scenes[i]);
        monsters_populate(&world->scenes[i]);
    }
}

/* ---- The tick ---- */

void world_apply_commands(struct world *world, struct bytes commands)
{
    forget_last_tick(world);
    if (++world->tick == 1)
        populate(world);

    struct bytes body;
    while (frame_take(&commands, MAX_COMMAND_BYTES, &body) == FRAME_READY) {
        const Sl__Command *command = arena_unpack(&world->arena, &sl__command__descriptor, body);
        if (command)
            apply_command(world, command);
    }
}

void world_simulate(struct world *world)
{
    monsters_notice_players(world);
    timers_fire(&world->before_moving, world->tick);
    movement_advance(world);
    timers_fire(&world->after_moving, world->tick);
    realm_use_portals(world);

    message_log_finish(&world->log);
    saves_finish(&world->saves);
}

void world_update_aoi(struct world *world)
{
    for (size_t i = 0; i < world->content->scene_count; i++) {
        aoi_must(aoi_update(world->scenes[i].aoi));
        monsters_wake_seen(&world->scenes[i]);
    }
}

const Sl__Save *world_save(const struct world *world)
{
    return world->saves.message.save_id ? &world->saves.message : NULL;
}

const char *const *world_order_errors(const struct world *world, size_t *count)
{
    *count = arrlenu(world->order_errors);
    return (const char *const *)world->order_errors;
}
