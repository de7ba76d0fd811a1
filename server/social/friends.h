/* Friendships, which each of the two holds in its own list. */
#pragma once

#include "state.h"

enum refusal friends_may_pair(const struct member *host, const struct member *guest);
void friends_pair(struct member *host, struct member *guest);
enum refusal friends_part(struct member *member, struct bytes name);

void friends_load(struct member *member, const struct social_record *record);
void friends_drop_stale(struct member *member);
void friends_free(struct member *member);
