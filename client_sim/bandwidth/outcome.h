/* What one trial found. It is plain data, since it comes back from another process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LEVEL_COUNT = 3,
    BYTE_KIND_COUNT = 7,
    MAX_NETWORKS = 11,
    MAX_NAMED_COSTS = 32, /* the dearest properties, or calls */
    MAX_HEAT_MAPS = 4,    /* of the dearest scenes */
    HEAT_MAP_SIDE = 32    /* cells along a scene's longer side */
};

/* Bytes a second for each client. */
struct rate {
    double payload, wire;
};

struct level_error {
    uint64_t sample_count; /* 0 when nobody was ever at this level */
    double sum_m, max_m;
    double p99_m; /* only over a simulated network */
};

/* Over a simulated network, by level. delayed_mirrors.h explains the two. */
struct delayed_errors {
    struct level_error extrapolated[LEVEL_COUNT], drawn[LEVEL_COUNT];
};

struct named_costs {
    uint32_t count;
    struct named_cost {
        char name[72];
        double bytes_per_client_s;
    } items[MAX_NAMED_COSTS]; /* dearest first */
};

/* Payload bytes a second, by where the clients who received them stood. */
struct heat_map {
    uint32_t plan_index;
    double bytes_s; /* 0 for a map that is not used */
    float cells[HEAT_MAP_SIDE][HEAT_MAP_SIDE];
};

struct outcome {
    uint32_t ticks_done; /* for the progress line, warm-up included */
    struct rate down, up;
    double median_payload, p99_payload, worst_payload; /* over the clients' own rates */
    double bytes_by_kind[BYTE_KIND_COUNT];             /* a second, for each client */
    struct named_costs properties, calls;
    struct heat_map heat_maps[MAX_HEAT_MAPS];
    double mean_clients, mean_visible;
    struct level_error errors[LEVEL_COUNT];
    struct delayed_errors delayed[MAX_NETWORKS]; /* by the study's networks */
    double server_cpu_ms_per_tick;
    uint32_t decoding_clients; /* the most at once */
    uint64_t violations, audits;
    uint64_t client_bytes, server_bytes, kernel_bytes; /* the same payload, counted three ways */
    uint64_t movement_hash;

    uint64_t peak_bytes_in_1_s; /* that any one client read */
    double longest_lapse_s;     /* that any entity stayed outside its tolerance in any mirror */
    bool learnt_everyone;       /* each mirror came to hold all who were first in its view */
    double learning_s;
};

static inline void level_error_add(struct level_error *error, double error_m)
{
    error->sample_count++;
    error->sum_m += error_m;
    error->max_m = error_m > error->max_m ? error_m : error->max_m;
}

static inline double mean_error_m(struct level_error error)
{
    return error.sample_count ? error.sum_m / (double)error.sample_count : 0;
}
