/* The thread that renews this node's lease, removes dead nodes, places scenes, and keeps a view of
 * the result. It has a connection of its own, so no save can hold up a renewal. */
#pragma once

#include "node_table.h"

struct lease;

/* How often a node renews its lease and looks at the others. */
uint64_t lease_round_ns(uint32_t lease_s);

/* Joins, and starts the thread. Takes over the connection, even when it fails. */
struct lease *lease_start(struct sql *sql, const struct content *content,
                          const struct node_entry *entry, struct failure *failure);

/* Leaves the cluster, if the database can be reached. */
void lease_stop(struct lease *lease);

/* False from half a second before others could see it as ended, and for good. */
bool lease_holds(struct lease *lease, struct failure *failure);

/* False, with the cause, while renewals are failing or late. */
bool lease_is_healthy(struct lease *lease, struct failure *failure);

uint64_t lease_statement_count(struct lease *lease);

/* Copies it, for the next renewal. */
void lease_set_report(struct lease *lease, struct node_report report);

/* Has the next round start at once. */
void lease_look_again(struct lease *lease);

/* A view that is newer than the last one taken, for the caller to free, or NULL. */
struct node_view *lease_take_view(struct lease *lease);
