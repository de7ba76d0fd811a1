/* Turns what happened in a tick into one frame for each client: the difference between what it
 * was told and what it sees now. It only reads the world, and does no I/O. */
#pragma once

#include <stdbool.h>

#include <common/counters.h>
#include <proto/framing.h>
#include <sync/options.h>
#include <world/view.h>

struct sync;
struct sync_client;

/* The world outlives it. */
struct sync *sync_create(const struct world *world, const struct sync_options *options);
void sync_destroy(struct sync *sync);

/* ---- Clients. Call these at any time outside the build. ---- */

/* Add a player in the tick that applies its join; a player has one client at a time. Either kind
 * gets its Welcome in its first frame. */
struct sync_client *sync_add_player(struct sync *sync, uint32_t player_id);
struct sync_client *sync_add_spectator(struct sync *sync);
void sync_remove_client(struct sync *sync, struct sync_client *client);

/* Takes Login.features, before the first frame. A spectator gets none. */
void sync_set_features(struct sync_client *client, uint32_t features);

/* False for a scene that the content doesn't have. An unknown focus is none. */
bool sync_watch(struct sync *sync, struct sync_client *spectator, uint32_t plan_index,
                uint32_t focus_id);

/* While its socket is backed up a client gets no frames, and afterwards it catches up. */
void sync_set_blocked(struct sync_client *client, bool blocked);

/* Refuses an intent that never reached the world. It goes ahead of other messages. */
void sync_refuse(struct sync *sync, struct sync_client *client, const Sl__Refusal *refusal);

/* ---- Frames ---- */

/* Once after every tick of the world. When `overloaded`, far movement is thinned. */
void sync_build_frames(struct sync *sync, bool overloaded);

/* With its length in front; empty when there is nothing to say. Lasts until the next build. */
struct bytes sync_frame(const struct sync *sync, const struct sync_client *client);

/* It has stopped reading, and its queue could not hold a message, so it must be dropped. */
bool sync_has_overflowed(const struct sync_client *client);

/* ---- Figures ---- */

void sync_report(const struct sync *sync, struct counter **counters);

uint32_t sync_thread_count(const struct sync *sync);

/* What builds have used so far on threads other than the caller's. */
uint64_t sync_helper_cpu_ns(const struct sync *sync);
