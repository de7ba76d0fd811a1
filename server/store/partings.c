#include "partings.h"

#include <common/array.h>

void partings_note(struct parting **partings, const Sl__Save *save, size_t open_login_count)
{
    for (size_t i = 0; open_login_count && i < save->n_friendships; i++) {
        const Sl__Save__Friendship *saved = save->friendships[i];
        struct parting parting = {saved->player_id, saved->friend_id, open_login_count};
        if (saved->ended)
            arrput(*partings, parting);
    }
}

static void drop_friend(Sl__PlayerRecord *player, uint32_t friend_id)
{
    size_t kept = 0;
    for (size_t i = 0; i < player->n_friends; i++) {
        if (player->friends[i]->player_id == friend_id)
            sl__friend__free_unpacked(player->friends[i], NULL);
        else
            player->friends[kept++] = player->friends[i];
    }
    player->n_friends = kept;
}

void partings_apply(struct parting **partings, Sl__PlayerRecord *player)
{
    size_t spent_count = 0;
    for (size_t i = 0; i < arrlenu(*partings); i++) {
        struct parting *parting = &(*partings)[i];
        if (player && player->player_id == parting->friend_id)
            drop_friend(player, parting->player_id);
        else if (player && player->player_id == parting->player_id)
            drop_friend(player, parting->friend_id);
        spent_count += --parting->earlier_login_count == 0;
    }
    if (spent_count)
        arrdeln(*partings, 0, spent_count);
}
