/* Parties, guilds, friends, and who hears their chat. It knows players by id and name alone, so it
 * works the same wherever they are. Names match in any letter case and Unicode form. */
#pragma once

#include <common/bytes.h>
#include <proto/refusal.h>
#include <social/types.h>

struct social;

struct social *social_create(const struct social_options *options);

/* Once every player is unloaded. */
void social_destroy(struct social *social);

/* Invitations expire by this. */
void social_set_tick(struct social *social, uint32_t tick);

/* Every save up to this one is on disk, so what waited for them is announced. */
void social_note_saved(struct social *social, uint64_t save_id);

/* The stored guilds come once, before any player. */
bool social_has_guilds(const struct social *social);
void social_load_guild(struct social *social, const char *name, uint32_t member_count);

/* ---- A player's stay, in this order. One who is offline may also come online again. ---- */

/* False when the name is not valid, or is a loaded player's. */
bool social_accepts_name(const struct social *social, const char *name);
void social_load(struct social *social, const struct social_record *record);
void social_come_online(struct social *social, uint32_t player_id);
void social_go_offline(struct social *social, uint32_t player_id);
void social_unload(struct social *social, uint32_t player_id);

/* ---- What a player who is online asks for ---- */

enum refusal social_invite(struct social *social, uint32_t player_id, enum group_kind kind,
                           struct bytes guest_name);

/* With an empty name, the latest invitation of that kind. */
enum refusal social_accept(struct social *social, uint32_t player_id, enum group_kind kind,
                           struct bytes inviter_name);

/* The name is a friend's, and does not matter for a party or guild. */
enum refusal social_leave(struct social *social, uint32_t player_id, enum group_kind kind,
                          struct bytes name);
enum refusal social_found(struct social *social, uint32_t player_id, enum group_kind kind,
                          struct bytes name);

/* Tells it its party, guild and friends. */
void social_send_roster(struct social *social, uint32_t player_id);

/* For tests: moves it into the party or guild of that valid name, or with an empty name out of its
 * own. It needs no invitation, has no size limit, and is not announced. */
void social_assign(struct social *social, uint32_t player_id, enum group_kind kind,
                   const char *name);

/* For a node of a cluster, whose parties are formed elsewhere and keep their ids there. It is not
 * announced either. 0 is no party. */
void social_set_party(struct social *social, uint32_t player_id, uint32_t party_id);

/* ---- Questions ---- */

/* Those who are online, of a party that social_set_party() named, or of a guild. */
struct player_ids social_party_members(struct social *social, uint32_t party_id);
struct player_ids social_guild_members(struct social *social, const char *name);

/* 0 when nobody of that name is online. */
uint32_t social_find_online(const struct social *social, struct bytes name);

/* Empty for none. */
const char *social_guild_name(const struct social *social, uint32_t player_id);

/* The player and those of its group who are online. None when it has no such party or guild. */
struct player_ids social_listeners(struct social *social, uint32_t player_id, enum group_kind kind);
