/* Turns what happened in a tick into one frame for each client: the difference between what it
 * was told and what it sees now. It only reads the world, and does no I/O. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/counters.h>
#include <proto/framing.h>
#include <world/view.h>

struct sync;
struct sync_client;

struct sync_options {
    const char *mode; /* one of sync_mode_name() */
    uint32_t tick_hz;
    uint32_t budget_bytes_s;             /* for each client; 0 for none */
    float tolerances_m[MAX_VIEW_LEVELS]; /* nearest first, and none below the one before */
};

enum {
    SYNC_MAX_QUEUE_BYTES = 256 << 10, /* of messages that wait for one client */
    SYNC_HEARTBEAT_S = 4,
};

/* The ladder, from 0 until NULL. */
const char *sync_mode_name(size_t position);

/* The world outlives it. */
struct sync *sync_create(const struct world *world, const struct sync_options *options);
void sync_destroy(struct sync *sync);

/* Add a player in the tick that applies its join; a player has one client at a time. Either kind
 * gets its Welcome in its first frame. Clients come and go at any time outside the build. */
struct sync_client *sync_add_player(struct sync *sync, uint32_t player_id);
struct sync_client *sync_add_spectator(struct sync *sync);
void sync_remove_client(struct sync *sync, struct sync_client *client);

/* False for a scene that doesn't exist. An unknown focus is none. */
bool sync_watch(struct sync *sync, struct sync_client *spectator, uint32_t scene_index,
                uint32_t focus_id);

/* While its socket is backed up a client gets no frames, and afterwards it catches up. */
void sync_set_blocked(struct sync_client *client, bool blocked);

/* Once after every tick of the world. When `overloaded`, far movement is thinned. */
void sync_build_frames(struct sync *sync, bool overloaded);

/* With its length in front; empty when there is nothing to say. Lasts until the next build. */
struct bytes sync_frame(const struct sync *sync, const struct sync_client *client);

/* More messages wait for it than its queue holds, so it must be dropped. */
bool sync_has_overflowed(const struct sync_client *client);

void sync_report(const struct sync *sync, struct counter **counters);
