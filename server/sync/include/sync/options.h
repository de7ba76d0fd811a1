/* How sync is set up, and its limits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <sim/entity_state.h>

/* Who sees whom, for a lab that asks what other radii would have cost. Its AOIs have the world's
 * slots as user values. With more than one thread, these are called at once. */
struct sync_sight {
    void *context;
    const struct aoi_world *(*aoi_of)(void *context, uint32_t scene_index);
    aoi_handle (*handle_of)(void *context, uint32_t slot);
    struct view_radii (*view_of)(void *context, uint32_t slot);
};

struct sync_options {
    const char *mode; /* one of sync_mode_name() */
    uint32_t tick_hz;
    uint32_t budget_bytes_s;             /* for each client; 0 for none */
    float tolerances_m[MAX_VIEW_LEVELS]; /* nearest first, and none below the one before */
    uint32_t thread_count;               /* that share a build; 0 means 1. It changes no byte. */
    const struct sync_sight *sight;      /* NULL for the world's own */
};

enum {
    SYNC_MAX_QUEUE_BYTES = 256 << 10, /* of messages that wait for one client */
    SYNC_HEARTBEAT_S = 4,
};

/* The ladder, from 0 until NULL. */
const char *sync_mode_name(size_t position);
