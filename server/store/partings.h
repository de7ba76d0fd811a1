/* Friendships that ended while logins were under way, whose records may still list them. */
#pragma once

#include <stdint.h>

#include <proto/command.pb-c.h>

struct parting {
    uint32_t player_id, friend_id;
    size_t earlier_login_count; /* begun before it, and not yet taken */
};

/* `partings` is a growable array, oldest first. */
void partings_note(struct parting **partings, const Sl__Save *save, size_t open_login_count);

/* For every login, in the order begun. `player` is NULL for one that was refused. */
void partings_apply(struct parting **partings, Sl__PlayerRecord *player);
