/* Makes a server one node of a cluster: it holds a lease, hosts some of the scenes, hands players
 * to the nodes that host the others, and shares groups and chat with them. docs/cluster.md says
 * how.
 *
 * PostgreSQL decides everything, and NATS only carries chat and hints. Each has threads of its own,
 * so no call here waits for either, except those that open, join and close. Whatever they bring
 * reaches the world as a command. */
#pragma once

#include <cluster/options.h>
#include <proto/cluster.pb-c.h>

struct cluster;

/* Connects, and takes a node id. Nobody knows of the node until it joins. */
struct cluster *cluster_open(const struct cluster_options *options, const struct content *content,
                             struct failure *failure);
int64_t cluster_node_id(const struct cluster *cluster);
struct session_hooks cluster_session_hooks(struct cluster *cluster);

/* Refuses a node whose content or scripts differ from the cluster's, or whose name is in use. After
 * a crash it waits for the old lease of that name to end. */
bool cluster_join(struct cluster *cluster, const struct cluster_parts *parts,
                  struct failure *failure);

/* After the store is closed, since others may take this node's players from here on. */
void cluster_close(struct cluster *cluster);

/* ---- Each tick ---- */

enum node_status {
    NODE_SERVING,
    NODE_DRAINED,    /* it has handed over what it could, and should stop */
    NODE_LOST_LEASE, /* it must stop before another tick: others may be taking its players */
};

enum node_status cluster_status(struct cluster *cluster);

/* Before the sessions' commands. */
void cluster_gather_commands(struct cluster *cluster);

/* Once the store has the tick's save, if there is one. Hands off those in it who have left for
 * another node, and sends the tick's chat. */
void cluster_end_tick(struct cluster *cluster, const Sl__Save *save);

/* ---- For an operator ---- */

/* Each has the other nodes do what this one has done. A reload must be one that loads. The serial
 * is the store's, or 0 for a kick. */
void cluster_share_order(struct cluster *cluster, const Sl__Order *order);
void cluster_share_moderation(struct cluster *cluster, const Sl__ClusterEvent__Moderation *order,
                              uint64_t sanction_serial);

/* Shares each ban and mute again once it is on disk, for those who logged in elsewhere meanwhile.
 * Each tick does this. Call it also before acknowledging one, so that the repeat is on its way
 * before the operator's next order. */
void cluster_repeat_saved_sanctions(struct cluster *cluster);

/* Begins to hand this node's scenes and players to the others. */
void cluster_drain(struct cluster *cluster);

bool cluster_is_healthy(struct cluster *cluster, struct failure *failure);
void cluster_report(struct cluster *cluster, struct counter **counters);

/* The nodes, and who hosts each scene. The caller owns it. */
json_t *cluster_json(const struct cluster *cluster);

/* Whether a page from this origin was served by one of the nodes, or by one that has left. */
bool cluster_has_origin(const struct cluster *cluster, const char *origin);
