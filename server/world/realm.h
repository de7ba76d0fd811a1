/* All that crosses scenes: parties, guilds, friends and portals. The realm_*.c files hold it. */
#pragma once

#include "players.h"

/* A party or a guild. It ends with its last member. */
struct group {
    Sl__Scope scope;
    char *name;            /* empty for a party that players formed */
    uint32_t member_count; /* online or not */
    uint32_t loaded_count; /* of players who point to it; never more than the members */
    struct player **online;
};

/* Sends a message to the speaker and its party, guild or friends. */
verdict call_social(const struct entity *speaker, Sl__Scope scope, const Sl__Message *message);

verdict realm_act(struct player *player, const Sl__SocialIntent *intent);

/* For orders: moves it into the party or guild of that valid name, or with an empty name out of its
 * own. It needs no invitation, has no size limit, and is not announced. */
void realm_assign(struct player *player, Sl__Scope scope, const char *name);

/* Tells it its party, guild and friends. */
void realm_send_roster(struct player *player);

/* Announces what waited for the saves that are now on disk. */
void realm_release_notices(struct world *world);

/* It has just walked from there, perhaps right across a portal. */
void realm_note_stride(struct player *player, struct vec2 from);

/* Moves the players who stand in a portal, or crossed one in this tick. */
void realm_use_portals(struct world *world);

/* In the order of a player's stay. */
void realm_load(struct player *player, const Sl__PlayerRecord *record);
void realm_came_online(struct player *player);
void realm_going_offline(struct player *player);
void realm_unload(struct player *player);

void realm_load_guilds(struct world *world, const Sl__Guilds *guilds);

/* Once every player is gone. */
void realm_free(struct world *world);

/* Looks in a table whose keys are folded names. */
void *realm_find_folded(const struct hash_map *table, struct bytes name);
