#include "ended_friendships.h"

#include <common/array.h>

void ended_friendships_note(struct ended_friendship **ended, const Sl__Save *save,
                            size_t open_login_count)
{
    for (size_t i = 0; open_login_count && i < save->n_friendships; i++) {
        const Sl__Save__Friendship *saved = save->friendships[i];
        struct ended_friendship friendship = {saved->player_id, saved->friend_id, open_login_count};
        if (saved->ended)
            arrput(*ended, friendship);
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

void ended_friendships_apply(struct ended_friendship **ended, Sl__PlayerRecord *player)
{
    size_t spent_count = 0;
    for (size_t i = 0; i < arrlenu(*ended); i++) {
        struct ended_friendship *friendship = &(*ended)[i];
        if (player && player->player_id == friendship->friend_id)
            drop_friend(player, friendship->player_id);
        else if (player && player->player_id == friendship->player_id)
            drop_friend(player, friendship->friend_id);
        spent_count += --friendship->earlier_login_count == 0;
    }
    if (spent_count)
        arrdeln(*ended, 0, spent_count);
}
