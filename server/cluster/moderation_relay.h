/* Kicks, bans and mutes between nodes, and the players who would slip past them: one who is
 * between two nodes when it is kicked, and one who logs in before its ban is on disk. */
#pragma once

#include "state.h"

/* As cluster_share_moderation() and cluster_repeat_saved_sanctions(). */
void moderation_relay_share(struct cluster *cluster, const Sl__ClusterEvent__Moderation *order,
                            uint64_t sanction_serial);
void moderation_relay_repeat_saved(struct cluster *cluster);

/* The event that has just been read, as `last_event_id`. */
void moderation_relay_apply(struct cluster *cluster, const Sl__ClusterEvent *event);

/* A player is being handed off. Returns the `last_event_id` for it to carry. */
int64_t moderation_relay_note_departure(struct cluster *cluster, const char *name);

/* A player has joined. If it was kicked on its way here, the next tick kicks it. */
void moderation_relay_note_arrival(struct cluster *cluster, const Sl__PlayerRecord *record);

/* Each tick. */
void moderation_relay_tend(struct cluster *cluster);

/* Once the store is closed, and before the event log stops. It repeats the bans and mutes that were
 * waiting, saved or not, since they are in force either way. */
void moderation_relay_finish(struct cluster *cluster);
