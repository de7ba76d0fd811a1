/* Reading players and their groups, for group_rules.c. */
#pragma once

#include "group_events.h"

struct person {
    uint32_t id; /* 0 when there is no such player */
    uint32_t party_id;
    char name[MAX_NAME_BYTES + 1], guild[MAX_NAME_BYTES + 1];
};

/* Online or not. */
struct person person_with_id(struct group_work *work, uint32_t player_id);
struct person person_named(struct group_work *work, struct bytes name);

/* On any node that is alive. */
bool person_is_online(struct group_work *work, const struct person *person);

/* Its id, or 0. */
uint32_t person_find_online(struct group_work *work, struct bytes name);

/* Of its party or guild, or its friends. Only a party leaves out those who are offline. */
uint32_t person_group_size(struct group_work *work, const struct person *person, Sl__Scope group);

bool persons_are_friends(struct group_work *work, const struct person *a, const struct person *b);

/* Tells it the others in its party, or its friends. */
void person_send_roster(struct group_work *work, enum audience_nodes nodes,
                        const struct person *person, Sl__Scope group);
