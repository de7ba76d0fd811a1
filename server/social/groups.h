/* Parties and guilds. */
#pragma once

#include "state.h"

enum refusal group_found_guild(struct member *member, struct bytes name);
enum refusal group_may_admit(const struct member *host, const struct member *guest,
                             enum group_kind kind);
void group_admit(struct member *host, struct member *guest, enum group_kind kind);
enum refusal group_leave(struct member *member, enum group_kind kind);
void group_assign(struct member *member, enum group_kind kind, const char *name);

/* By a valid name. */
struct group *group_find_or_create(struct social *social, enum group_kind kind, const char *name);

void groups_load(struct member *member, const char *guild_name);
void groups_came_online(struct member *member);
void groups_going_offline(struct member *member);
void groups_unload(struct member *member);
void groups_free(struct social *social);
