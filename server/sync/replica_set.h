/* Brings a client's replicas up to date with a tick: first the diff, and after its frame the
 * commit. */
#pragma once

#include "replicas.h"

void client_diff_free(struct client_diff *diff);

/* Asks for the memory that a player's diff and records will soon need. */
void replica_set_prefetch(const struct replica_set *set, struct level_changes changes,
                          const struct entities *entities, struct client_diff *diff);

/* Takes in the tick, and lists the records that are due. Of several changes of one slot's level,
 * the last counts. Of the pending replicas that only wait their turn, `most_resumed` are listed. */
void replica_set_diff(struct replica_set *set, struct level_changes changes, size_t most_resumed,
                      const struct entities *entities, struct client_diff *diff);

/* Turns the diff's plain corrections into records. Do this unless all of them are sent. */
void replica_set_list_plain(const struct replica_set *set, const struct entities *entities,
                            struct client_diff *diff);

/* Follows every diff. Notes that the chosen records were sent, and that the others are pending. */
void replica_set_commit(struct replica_set *set, const struct entities *entities,
                        const struct client_diff *diff);

uint32_t replica_set_digest(const struct replica_set *set, const struct entities *entities);

/* NO_SLOT for one that has left, though the client doesn't know yet. */
uint32_t replica_set_slot(const struct replica_set *set, uint32_t place);

void replica_set_clear(struct replica_set *set);
