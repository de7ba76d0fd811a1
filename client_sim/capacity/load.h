/* One load on one fresh server: what is asked, and what was measured. */
#pragma once

#include <bots/behaviour.h>
#include <common/failure.h>

enum {
    PHASE_COUNT = 6,
    TICK_HZ = 10
};

/* As the server labels the parts of its tick. */
extern const char *const PHASES[PHASE_COUNT];

struct load {
    const char *data_folder; /* the user's world, with its own monsters; NULL for the testbed */
    struct scene_portals *portals; /* growable: of that world, by scene */
    uint32_t bots, monsters;
    uint32_t max_decoders; /* see swarm_options */
    double seconds;
    double size_m; /* 0: to suit the bots */
    const struct behaviour *behaviour;
    uint64_t seed;
    const char *const *server_flags; /* ends with NULL */
};

struct load_figures {
    double size_m;
    uint32_t connected, disconnects, decoders;
    uint64_t violations, audits, audits_skipped;
    uint64_t hits_dealt, hits_taken; /* since the first login */
    bool got_every_hit;
    double socket_floor_ms;

    /* The rest cover the measured seconds. */
    uint64_t casts, overruns;
    double tick_hz, tick_ms_p50, tick_ms_p99, tick_ms_max;
    double server_cpu_ms_per_tick, server_rss_mb;
    double phase_ms_per_tick[PHASE_COUNT], phase_cpu_ms_per_tick[PHASE_COUNT];
    double write_thread_ms_per_tick, joined_frames_per_tick;
    double payload_bytes_per_client_s, mean_visible;
    double bots_cpu_share; /* of one core */
    bool bots_saturated;
};

/* Shows its progress on standard error. A server that fails its test is no failure here. */
bool load_run(const struct load *load, struct load_figures *figures, struct failure *failure);
