#include "node_commands.h"

#include <game/creatures.h>
#include <proto/text.h>
#include <sim/messages.h>

void membership_apply(struct entity *player, const Sl__Membership *membership)
{
    struct social *social = game_of(player)->social;
    uint32_t player_id = player->state.player_id;
    const char *guild = membership->guild;
    social_set_party(social, player_id, membership->party_id);
    if (strcmp(guild, social_guild_name(social, player_id)) != 0 &&
        (!*guild || name_is_valid(bytes_of_text(guild))))
        social_assign(social, player_id, GROUP_GUILD, guild);
}

static struct player_ids listeners_of(struct social *social, const Sl__Delivery *delivery)
{
    if (delivery->party_id)
        return social_party_members(social, delivery->party_id);
    if (*delivery->guild)
        return social_guild_members(social, delivery->guild);
    return (struct player_ids){delivery->player_ids, delivery->n_player_ids};
}

void delivery_apply(struct game *game, const Sl__Delivery *delivery)
{
    Sl__Message__BodyCase kind = delivery->message ? delivery->message->body_case : 0;
    if (kind != SL__MESSAGE__BODY_CHAT && kind != SL__MESSAGE__BODY_SOCIAL &&
        kind != SL__MESSAGE__BODY_REFUSAL)
        return;
    struct message message = {
        .body = &delivery->message->base,
        .topic = TOPIC_CHAT,
        .is_refusal = kind == SL__MESSAGE__BODY_REFUSAL,
        .sender_id = player_find(game, delivery->sender_id) ? delivery->sender_id : 0,
    };
    if (delivery->to_world) {
        call_world(game->sim, message);
        return;
    }
    struct player_ids listeners = listeners_of(game->social, delivery);
    bool is_logged = false;
    for (size_t i = 0; i < listeners.count; i++) {
        if (!player_find(game, listeners.ids[i]))
            continue;
        if (!is_logged)
            call_chosen(game->sim, message);
        is_logged = true;
        also_tell(game->sim, listeners.ids[i]);
    }
}
