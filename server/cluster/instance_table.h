/* The statements on the table `instances`, which says where each party's copy of a scene is. */
#pragma once

#include <proto/cluster.pb-c.h>
#include <store/sql.h>

/* ---- Each of these is part of a batch ---- */

/* Gives the node that has the player's copy. If there is none, that becomes the node that was
 * proposed, or the answer is 0 because that one has gone or is draining. */
int64_t instance_table_place(struct sql *sql, const Sl__InstancePlace *proposal);

/* Forgets this node's copies that have closed. */
void instance_table_sweep(struct sql *sql, const Sl__InstanceOwners *open);

/* Forgets them all, so that nobody more is sent to them. */
void instance_table_leave(struct sql *sql);
