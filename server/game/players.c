#include <game/players.h>

#include <game/buffs.h>
#include <game/combat.h>
#include <game/cooldowns.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/saves.h>
#include <game/scenes.h>
#include <game/travel.h>

#include "login_place.h"

void player_respawn(struct entity *player)
{
    if (is_alive(player)) /* an order or a script has revived it */
        return;
    combat_set_hp(player, player->state.max_hp);
    travel_to_respawn(player);
    if (plan_of(player)->grace_ms > 0)
        player_of(player)->grace_end_tick =
            tick_after_ms(sim_of(player), plan_of(player)->grace_ms);
    event_raise(game_of(player), EVENT_SPAWN, "player", player->state.id, 0);
}

void player_set_view(struct entity *player, struct view_radii view)
{
    player_of(player)->has_own_view = true;
    player_of(player)->own_view = view;
    buffs_refresh(player);
}

/* ---- Joining ---- */

static void come_online(struct entity *player, struct vec2 position)
{
    struct game *game = game_of(player);
    player_of(player)->place_in_players = (uint32_t)arrlenu(game->players);
    arrput(game->players, player);
    entity_enter_scene(player, position);
    if (!is_alive(player))
        creature_think_after(player, ticks_from_ms(game->sim, PLAYER_RESPAWN_MS));
    saves_start_autosave(player);
    social_come_online(game->social, player->state.player_id);
}

static struct entity *create_player(struct scene *scene, const struct player_record *record)
{
    struct game *game = scene->sim->options.game;
    const struct player_type *type = &game->content->player;
    struct entity *player =
        creature_create(scene, KIND_PLAYER, record->social.name, sizeof(struct player), type->hp);
    player->state.player_id = record->social.player_id;
    player->path.avoids_portals = true;
    creature_of(player)->defence = type->defence;
    creature_of(player)->base_speed_m_s = type->speed_m_s;
    hash_map_add(&game->players_by_id, KEY_OF(player->state.player_id), player);
    social_load(game->social, &record->social);
    return player;
}

/* Without a players.csv, health that an order had raised stays raised. With one, what is over is
 * set aside, since a script may raise max_hp again as the player logs in. */
static void restore_health(struct entity *player, const struct player_record *record)
{
    player->state.hp = record->hp;
    if (record->hp <= player->state.max_hp)
        return;
    if (record->is_handed_over || !game_of(player)->content->player.is_declared) {
        player->state.max_hp = record->hp;
        return;
    }
    player->state.hp = player->state.max_hp;
    player_of(player)->login_tick = sim_of(player)->tick;
    player_of(player)->surplus_hp = record->hp - player->state.max_hp;
}

static void restore(struct entity *player, const struct player_record *record)
{
    struct player *own = player_of(player);
    own->creature.own_look = record->look;
    player->state.heading = record->heading;
    if (!record->is_new)
        restore_health(player, record);
    if (plan_of(player)->is_instanced)
        own->way_back = record->way_back;

    cooldowns_take_back(player);
    for (size_t i = 0; i < record->value_count; i++)
        property_set(player, record->values[i].index, record->values[i].value);
    for (size_t i = 0; i < record->status_count && is_alive(player); i++)
        status_restore(player, record->statuses[i], (struct actor){0});
    append_bytes(&own->undeclared_values, record->undeclared_values.data,
                 record->undeclared_values.size);
}

static void take_over(struct entity *player)
{
    timer_stop(&player_of(player)->logout);
    movement_forget_moves(player);
    social_send_roster(game_of(player)->social, player->state.player_id);
}

/* Its new client never knew the id that it fought under. */
static void come_back(struct entity *player)
{
    messages_withhold(sim_of(player), TOPIC_COMBAT, player->state.player_id);
    entity_renew_id(player);
    creature_of(player)->effect_count = 0;
    movement_forget_moves(player);
    event_raise(game_of(player), EVENT_LOGIN, "", player->state.id, 0);
    come_online(player, player->state.position);
}

void player_join(struct game *game, const struct player_record *record)
{
    struct entity *known = player_find_loaded(game, record->social.player_id);
    if (known && entity_is_present(known)) {
        take_over(known);
    } else if (known) {
        come_back(known);
    } else if (record->social.player_id && social_accepts_name(game->social, record->social.name)) {
        struct login_place place = login_place_of(game, record);
        struct entity *player = create_player(place.scene, record);
        restore(player, record);
        if (!record->is_handed_over)
            event_raise(game, EVENT_LOGIN, "", player->state.id, 0);
        come_online(player, place.position);
        social_set_party(game->social, record->social.player_id, record->party_id);
    }
}

/* ---- Leaving ---- */

void player_leave(struct entity *player)
{
    struct game *game = game_of(player);
    struct player *own = player_of(player);
    saves_include(player);
    if (game->is_elsewhere) /* in a cluster, it is not for this node to tell the party */
        social_set_party(game->social, player->state.player_id, 0);
    social_go_offline(game->social, player->state.player_id);
    timer_stop(&own->autosave);
    timer_stop(&own->logout);
    timer_stop(&own->creature.think);
    if (!own->is_handed_off)
        scenes_note_logout(player);
    entity_leave_scene(player);
    player_of(arrlast(game->players))->place_in_players = own->place_in_players;
    arrdelswap(game->players, own->place_in_players);
    arrput(game->departed_ids, player->state.player_id);
}

/* It is saved now too, in case the server is stopping. */
void player_disconnect(struct entity *player)
{
    uint32_t logout_ms = plan_of(player)->logout_ms;
    if (logout_ms == 0) {
        player_leave(player);
        return;
    }
    saves_include(player);
    movement_forget_moves(player);
    timer_start(&player_of(player)->logout, player, TIMER_LOGOUT, AFTER_MOVING,
                tick_after_ms(sim_of(player), logout_ms));
}

/* One who has just died stays a tick more, so that logging out never escapes a script's penalty. */
void player_end_lingering(struct entity *player)
{
    if (event_is_queued(game_of(player), EVENT_DEATH, player->state.id)) {
        timer_start(&player_of(player)->logout, player, TIMER_LOGOUT, AFTER_MOVING,
                    sim_of(player)->tick + 1);
        return;
    }
    arrput(game_of(player)->lingered_names, player->state.name);
    player_leave(player);
}

void players_hand_off(struct game *game)
{
    for (size_t i = game->is_elsewhere ? arrlenu(game->players) : 0; i-- > 0;) {
        struct entity *player = game->players[i];
        if (player_of(player)->bound_for.plan || is_elsewhere(game, plan_of(player))) {
            player_of(player)->is_handed_off = true;
            player_leave(player);
        }
    }
}

void player_release(struct entity *player)
{
    struct game *game = game_of(player);
    hash_map_remove(&game->players_by_id, KEY_OF(player->state.player_id));
    social_unload(game->social, player->state.player_id);
    cooldowns_put_aside(player);
    arrfree(player_of(player)->undeclared_values);
}

void players_forget_departed(struct game *game)
{
    for (size_t i = 0; i < arrlenu(game->departed_ids); i++) {
        struct entity *player = player_find_loaded(game, game->departed_ids[i]);
        if (player && !entity_is_present(player))
            entity_destroy(player);
    }
    arrclear(game->departed_ids);
    arrclear(game->lingered_names);
}
