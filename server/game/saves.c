#include <game/saves.h>

enum {
    AUTOSAVE_MS = 3000
};

uint64_t saves_include(struct entity *player)
{
    struct game *game = game_of(player);
    if (player_of(player)->saved_tick != game->sim->tick)
        arrput(game->saves.players, player);
    player_of(player)->saved_tick = game->sim->tick;
    return game->saves.last_id + 1;
}

uint64_t saves_include_friendship(struct game *game, struct friendship_change change)
{
    arrput(game->saves.friendships, change);
    return game->saves.last_id + 1;
}

static void autosave_after(struct entity *player, uint32_t ticks)
{
    timer_start(&player_of(player)->autosave, player, TIMER_AUTOSAVE, AFTER_MOVING,
                sim_of(player)->tick + ticks);
}

void saves_autosave(struct entity *player)
{
    /* The time left on a status changes by itself. */
    if (player->changed_tick > player_of(player)->saved_tick ||
        arrlenu(creature_of(player)->statuses) > 0)
        saves_include(player);
    autosave_after(player, ticks_from_ms(sim_of(player), AUTOSAVE_MS));
}

void saves_start_autosave(struct entity *player)
{
    autosave_after(player,
                   1 + player->state.player_id % ticks_from_ms(sim_of(player), AUTOSAVE_MS));
}

void saves_clear(struct game *game)
{
    arrclear(game->saves.players);
    arrclear(game->saves.friendships);
    game->saves.id = 0;
}

void saves_finish(struct game *game)
{
    struct saves *saves = &game->saves;
    if (arrlenu(saves->players) + arrlenu(saves->friendships) > 0)
        saves->id = ++saves->last_id;
}

void saves_note_on_disk(struct game *game, uint64_t save_id)
{
    if (save_id <= game->saves.last_id)
        social_note_saved(game->social, save_id);
}
