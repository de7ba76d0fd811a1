/* In a crowd a client can be owed many times what its frame holds. Only the most urgent replicas
 * then become records. The others take in the tick where they are, which costs far less. */
#pragma once

#include "replicas.h"

/* In place of dirty_filter_scan(). Lists in `diff->flagged` the `most_resumed` most urgent pending
 * replicas and all that cannot wait. Of those that wait, it fills in the diff's counts and what is
 * heard. */
void backlog_sift(struct replica_set *set, size_t most_resumed, const struct entities *entities,
                  struct client_diff *diff);
