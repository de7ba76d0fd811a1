/* How a failed expectation is told: its line, what was found instead, and what led there. */
#pragma once

#include "stage.h"

/* Counts the failure and writes its first line. Returns where to write what was found. */
FILE *verdict_begin(struct stage *stage, const struct statement *expectation);

/* Adds what may explain it. False, with the failure set, when too many have failed to go on. */
bool verdict_end(struct stage *stage, const struct statement *expectation);

/* The same, for an expectation that a skill may have to do with. */
bool verdict_end_with_casts(struct stage *stage, const struct statement *expectation);

/* Writes what stopped the scenario. */
void verdict_stop(struct stage *stage);

/* A line with the server's truth about this entity. `origin` is as for entities_find(). */
void verdict_print_truth(const struct stage *stage, const char *name, const json_t *origin);

/* Lists the latest of what the player got: all of it if it is short, or else that of one kind. */
void verdict_print_inbox(const struct player *player, const struct message_kind *kind);
