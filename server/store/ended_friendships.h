/* Friendships that ended while logins were under way, whose records may still list them. */
#pragma once

#include <stdint.h>

#include <proto/command.pb-c.h>

struct ended_friendship {
    uint32_t player_id, friend_id;
    size_t earlier_login_count; /* begun before it, and not yet taken */
};

/* `ended` is a growable array, oldest first. */
void ended_friendships_note(struct ended_friendship **ended, const Sl__Save *save,
                            size_t open_login_count);

/* For every login, in the order begun. `player` is NULL for one that was refused. */
void ended_friendships_apply(struct ended_friendship **ended, Sl__PlayerRecord *player);
