#include <world/world.h>

#include <game/creatures.h>
#include <game/game.h>
#include <game/hand_off.h>
#include <game/players.h>
#include <game/saves.h>

#include "intents.h"
#include "node_commands.h"
#include "orders.h"
#include "records.h"

enum {
    MAX_COMMAND_BYTES = 64 << 20 /* the list of guilds is one command */
};

struct world *world_create(const struct world_options *options, struct failure *failure)
{
    uint32_t version = options->rules_version ? options->rules_version : WORLD_RULES_VERSION;
    struct game *game = game_create(&(struct game_options){.content = options->content,
                                                           .rules = rules_of_version(version),
                                                           .tick_hz = options->tick_hz,
                                                           .seed = options->seed,
                                                           .aoi_index = options->aoi_index,
                                                           .aoi_threads = options->aoi_threads},
                                    failure);
    if (!game)
        return NULL;
    struct scripts *scripts = scripts_create(game, failure);
    if (!scripts) {
        game_destroy(game);
        return NULL;
    }
    struct world *world = allocate_zeroed(1, sizeof *world);
    world->game = game;
    world->scripts = scripts;
    world->command_arena.max_bytes = MAX_COMMAND_BYTES;
    sl__save__init(&world->save);
    return world;
}

bool world_check_scripts(const struct content *content, const struct script *scripts, size_t count,
                         struct failure *failure)
{
    return scripts_check(content, scripts, count, failure);
}

void world_destroy(struct world *world)
{
    records_clear_save(world);
    orders_forget_errors(world);
    scripts_destroy(world->scripts);
    game_destroy(world->game);
    arena_free(&world->command_arena);
    free(world);
}

void world_keep_notes(struct world *world, bool are_wanted)
{
    world->game->keeps_notes = are_wanted;
}

/* ---- Commands ---- */

static void load_guilds(struct social *social, const Sl__Guilds *guilds)
{
    if (social_has_guilds(social))
        return;
    for (size_t i = 0; i < guilds->n_guilds; i++)
        social_load_guild(social, guilds->guilds[i]->name, guilds->guilds[i]->member_count);
}

static void apply_command(struct world *world, const Sl__Command *command)
{
    struct entity *player = player_find(world->game, command->player_id);
    switch (command->body_case) {
    case SL__COMMAND__BODY_INTENT:
        if (player)
            intent_apply(world, player, command->intent);
        break;
    case SL__COMMAND__BODY_JOIN:
        records_join(world, command->join);
        break;
    case SL__COMMAND__BODY_LEAVE:
        if (player)
            player_disconnect(player);
        break;
    case SL__COMMAND__BODY_ORDER:
        order_apply(world, command->order);
        break;
    case SL__COMMAND__BODY_SAVED_THROUGH_ID:
        saves_note_on_disk(world->game, command->saved_through_id);
        break;
    case SL__COMMAND__BODY_GUILDS:
        load_guilds(world->game->social, command->guilds);
        break;
    case SL__COMMAND__BODY_HOSTING:
        hand_off_set_elsewhere(world->game, command->hosting->elsewhere,
                               command->hosting->n_elsewhere);
        break;
    case SL__COMMAND__BODY_MEMBERSHIP:
        if (player)
            membership_apply(player, command->membership);
        break;
    case SL__COMMAND__BODY_DELIVERY:
        delivery_apply(world->game, command->delivery);
        break;
    default:
        break;
    }
}

/* ---- The tick ---- */

void world_apply_commands(struct world *world, struct bytes commands)
{
    records_clear_save(world);
    orders_forget_errors(world);
    game_begin_tick(world->game);
    scripts_begin_tick(world->scripts);
    scripts_run_events(world->scripts);

    struct bytes body;
    while (frame_take(&commands, MAX_COMMAND_BYTES, &body) == FRAME_READY) {
        const Sl__Command *command =
            arena_unpack(&world->command_arena, &sl__command__descriptor, body);
        if (command)
            apply_command(world, command);
        scripts_run_events(world->scripts);
    }
}

void world_simulate(struct world *world)
{
    game_advance(world->game);
    scripts_run_events(world->scripts);
    game_use_portals(world->game);
    scripts_run_events(world->scripts);
}

void world_update_aoi(struct world *world)
{
    game_end_tick(world->game);
    records_build_save(world);
}

/* ---- Its results ---- */

const Sl__Save *world_save(const struct world *world)
{
    return world->save.save_id ? &world->save : NULL;
}

const char *const *world_departed_names(const struct world *world, size_t *count)
{
    *count = arrlenu(world->game->lingered_names);
    return world->game->lingered_names;
}

const char *const *world_script_lines(const struct world *world, size_t *count)
{
    return scripts_log_lines(world->scripts, count);
}

const char *const *world_order_errors(const struct world *world, size_t *count)
{
    *count = arrlenu(world->order_errors);
    return (const char *const *)world->order_errors;
}

const uint32_t *world_failed_orders(const struct world *world)
{
    return world->failed_orders;
}
