/* What the lab is asked, and what it finds. A study is a list of runs; a run is one movement,
 * tried under each mode; a trial is one mode of one run, on a server of its own. */
#pragma once

#include <bots/behaviour.h>
#include <formats/movement_log.h>

enum {
    LEVEL_COUNT = 3,
    MODE_COUNT = 5,
    BYTE_KIND_COUNT = 5,
    MAX_TICK_HZ = 120
};

struct mode {
    const char *name;
    const char *sends;
    bool sends_full_state, sends_whole_scene;
};

/* The ladder, from the dearest down. */
extern const struct mode MODES[MODE_COUNT];

/* As the server labels its bytes. */
extern const char *const BYTE_KINDS[BYTE_KIND_COUNT];

struct view {
    float radii_m[LEVEL_COUNT]; /* nearest first */
    uint32_t level_count;
    float margin_m;
    bool is_whole_scene; /* --view all */
};

/* Bytes a second for each client. */
struct rate {
    double payload, wire;
};

struct level_error {
    uint64_t sample_count; /* 0 when nobody was ever at this level */
    double sum_m, max_m;
};

/* Plain data, since it comes back from another process. */
struct outcome {
    uint32_t ticks_done; /* for the progress line, warm-up included */
    struct rate down, up;
    double bytes_by_kind[BYTE_KIND_COUNT]; /* a second, for each client */
    double mean_clients, mean_visible;
    struct level_error errors[LEVEL_COUNT];
    double server_cpu_ms_per_tick;
    uint32_t decoding_clients; /* at the end */
    uint64_t violations, audits;
    uint64_t client_bytes, server_bytes, kernel_bytes; /* the same payload, counted three ways */
    uint64_t movement_hash;

    uint64_t peak_bytes_in_1_s; /* that any one client read */
    double longest_lapse_s;     /* that any entity stayed outside its tolerance in any mirror */
    bool learnt_everyone;       /* each mirror came to hold all who were first in its view */
    double learning_s;
};

/* What sets a run apart from its behaviour's main one. */
enum series {
    SERIES_MAIN,
    SERIES_POPULATION,
    SERIES_VIEW,
};

struct run {
    enum series series;
    const struct behaviour *behaviour; /* NULL: it follows the trace */
    uint32_t bots, monsters;
    struct vec2 size_m;
    struct view view;
    bool takes_view_from_trace;
    bool is_for_report_only;  /* the user did not ask for it, but a chart needs it */
    struct outcome *outcomes; /* one for each of the study's modes */
};

struct study {
    const struct mode *modes[MODE_COUNT]; /* in the ladder's order */
    size_t mode_count;
    struct run *runs; /* growable; the first is a main one */
    uint32_t warm_up_ticks, ticks, tick_hz;
    uint32_t budget_bytes_s;
    double tolerances_m[LEVEL_COUNT];
    uint64_t seed;
    uint32_t jobs;
    bool decodes_all, is_brief;
    struct movement_log *trace;                                        /* or NULL */
    const char *map_path, *written_trace_path, *json_path, *html_path; /* each may be NULL */
};

/* Exits on bad usage. Returns false, having said why, when a file that it names is bad. */
bool study_from_arguments(struct study *study, int argc, char **argv);
void study_free(struct study *study);

/* No trial found a violation, and the modes of each run had the same movement. */
bool study_is_sound(const struct study *study);

/* NULL for a mode that the study leaves out. */
const struct outcome *outcome_named(const struct study *study, const struct run *run,
                                    const char *mode_name);

/* Such as "waypoint", or "trace". */
const char *run_name(const struct run *run);

/* Such as "1000 bots on 640 x 640 m, view 30/60/80 m". The caller frees it. */
char *run_describe(const struct study *study, const struct run *run);

/* The same view with another outer radius, and its levels in proportion. */
struct view view_scaled_to(struct view view, float outer_radius_m);

static inline float view_outer_radius_m(struct view view)
{
    return view.radii_m[view.level_count - 1];
}

static inline double mean_error_m(struct level_error error)
{
    return error.sample_count ? error.sum_m / (double)error.sample_count : 0;
}
