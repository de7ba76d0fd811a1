/* Players' coming and going. */
#pragma once

#include "entity.h"

struct friend_entry {
    uint32_t player_id;
    char *name;
};

struct invitation {
    uint32_t inviter_id;
    Sl__Scope scope;
    uint32_t expiry_tick;
};

struct player {
    uint32_t id;
    struct entity *entity;
    char *folded_name;
    uint32_t place_in_realm;
    const struct portal *crossed_portal; /* in this tick's stride */

    struct group *party, *guild; /* NULL for none */
    struct friend_entry *friends;
    struct invitation *invitations; /* oldest first */
    uint64_t awaited_save_id;       /* has its last change of guild or friends */
    bool is_owed_roster;

    struct timer autosave;
    uint32_t saved_tick;
};

void player_join(struct world *world, const Sl__PlayerRecord *record);
void player_leave(struct player *player);

/* Frees those who left in the last tick and did not come back in it. */
void players_forget_departed(struct world *world);

/* Each gives NULL for one who is not online. */
struct player *player_find(const struct world *world, uint32_t player_id);
struct player *player_find_name(const struct world *world, struct bytes name);

/* Also gives one who left in this tick. */
struct player *player_find_loaded(const struct world *world, uint32_t player_id);

void player_await_respawn(struct entity *entity);

static inline const char *player_name(const struct player *player)
{
    return player->entity->state.name;
}
