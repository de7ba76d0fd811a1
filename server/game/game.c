/* Wires the game to the engine below it: each hook and each timer leads from here to its rule. */
#include <game/game.h>

#include <game/ai_state.h>
#include <game/buffs.h>
#include <game/cooldowns.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/monsters.h>
#include <game/npcs.h>
#include <game/players.h>
#include <game/saves.h>
#include <game/scenes.h>
#include <game/skills.h>
#include <game/statuses.h>

#include "announce.h"
#include "areas.h"
#include "effects.h"
#include "explain.h"
#include "portals.h"
#include "projectiles.h"
#include "status_pulses.h"

/* ---- From the engine ---- */

static void entered(struct entity *entity)
{
    if (!is_creature(entity))
        return;
    buffs_refresh(entity);
    statuses_refresh(entity);
    if (is_player(entity)) {
        scenes_note_arrival(entity);
        struct game_event *event =
            event_raise(game_of(entity), EVENT_ENTER, plan_of(entity)->name, entity->state.id, 0);
        if (event)
            event->scene = entity->scene->handle;
    }
}

static void leaving(struct entity *entity)
{
    if (is_creature(entity))
        timer_stop(&creature_of(entity)->windup);
    if (is_player(entity))
        scenes_note_departure(entity);
}

/* A monster or NPC thinks in the tick after it stops, for whatever reason. */
static void stopped(struct entity *entity)
{
    if (!is_player(entity) && !timer_is_running(&creature_of(entity)->think))
        creature_think_after(entity, 1);
}

static void think(struct entity *entity)
{
    static void (*const by_kind[])(struct entity *) = {
        [KIND_PLAYER] = player_respawn, [KIND_MONSTER] = monster_think, [KIND_NPC] = npc_patrol};
    by_kind[entity->state.kind](entity);
}

static void timer_due(struct timer *timer)
{
    static void (*const by_purpose[])(struct entity *) = {
        [TIMER_THINK] = think,
        [TIMER_WINDUP] = skill_land,
        [TIMER_FLIGHT] = buff_end_flight,
        [TIMER_DISGUISE] = buff_end_disguise,
        [TIMER_STATUS] = statuses_pulse,
        [TIMER_AUTOSAVE] = saves_autosave,
        [TIMER_LOGOUT] = player_end_lingering,
        [TIMER_PROJECTILE] = projectile_fly,
        [TIMER_AREA] = area_pulse,
    };
    if (timer->purpose == TIMER_SCRIPT)
        script_timer_fire(timer);
    else
        by_purpose[timer->purpose](timer->entity);
}

static void destroying(struct entity *entity)
{
    if (is_player(entity))
        player_release(entity);
    if (is_monster(entity))
        monster_release(entity);
    if (is_creature(entity))
        creature_release(entity);
    else
        effect_release(entity);
}

static struct sim *create_sim(struct game *game, const struct game_options *options)
{
    const struct content *content = game->content;
    bool has_stealth = false;
    for (size_t i = 0; i < content->status_count; i++)
        has_stealth |= content->statuses[i].stealth;
    return sim_create(&(struct sim_options){
        .tick_hz = options->tick_hz,
        .aoi_threads = options->aoi_threads,
        .properties = content->properties,
        .property_count = content->property_count,
        .allows_hiding = has_stealth,
        .has_first_come_paths = !game->rules.short_paths_go_first,
        .hooks = {.entered = entered,
                  .leaving = leaving,
                  .stopped = stopped,
                  .moved = portals_note_stride,
                  .seen = monster_settle,
                  .timer_due = timer_due,
                  .destroying = destroying},
        .game = game,
    });
}

/* ---- From social ---- */

static void notify(void *game, uint32_t player_id, const struct notice *notice)
{
    announce_notice(game, player_id, notice);
}

static void party_changed(void *game, uint32_t player_id, uint32_t party_id)
{
    entity_set_team(player_find_loaded(game, player_id), party_id);
}

static uint64_t save_guild(void *game, uint32_t player_id)
{
    return saves_include(player_find_loaded(game, player_id));
}

static uint64_t save_friendship(void *game, uint32_t player_id, uint32_t friend_id, bool ended)
{
    return saves_include_friendship(game, (struct friendship_change){player_id, friend_id, ended});
}

/* ---- The whole ---- */

struct game *game_create(const struct game_options *options, struct failure *failure)
{
    struct game *game = allocate_zeroed(1, sizeof *game);
    game->content = options->content;
    game->rules = options->rules;
    game->seed = options->seed;
    game->sim = create_sim(game, options);
    game->social = social_create(&(struct social_options){
        .hooks = {game, notify, party_changed, save_guild, save_friendship},
        .tick_hz = options->tick_hz,
        .invitation_names_guild = game->rules.invitation_names_guild,
        .lone_member_is_free = game->rules.lone_member_is_free,
    });
    if (scenes_open(game, options->aoi_index, failure))
        return game;
    game_destroy(game);
    return NULL;
}

void game_destroy(struct game *game)
{
    while (arrlenu(game->players) > 0)
        player_leave(arrlast(game->players));
    players_forget_departed(game);
    scenes_close_instances(game);
    sim_destroy(game->sim);
    scenes_free_templates(game);
    social_destroy(game->social);
    cooldowns_forget_offline(game);
    notes_clear(game);

    free(game->is_elsewhere);
    arrfree(game->instances);
    arrfree(game->players);
    arrfree(game->departed_ids);
    arrfree(game->lingered_names);
    arrfree(game->events);
    arrfree(game->notes);
    arrfree(game->saves.players);
    arrfree(game->saves.friendships);
    free(game);
}

void game_begin_tick(struct game *game)
{
    players_forget_departed(game);
    saves_clear(game);
    notes_clear(game);
    sim_begin_tick(game->sim);
    social_set_tick(game->social, game->sim->tick);

    /* In the first tick, so that sync finds them among its changes like any later arrival. */
    if (game->sim->tick == 1)
        scenes_populate(game);
}

void game_advance(struct game *game)
{
    scenes_close_idle(game);
    monsters_notice_players(game);
    sim_advance(game->sim);
}

void game_use_portals(struct game *game)
{
    for (size_t i = 0; game->has_portals && i < arrlenu(game->players); i++)
        portals_take(game->players[i]);
}

void game_end_tick(struct game *game)
{
    players_hand_off(game);
    saves_finish(game);
    sim_end_tick(game->sim);
}
