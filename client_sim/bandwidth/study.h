/* What the lab is asked, and what it finds. A study is a list of runs; a run is one movement,
 * tried under each mode; a trial is one mode of one run, in a process of its own. */
#pragma once

#include <bots/behaviour.h>
#include <formats/movement_log.h>
#include <netsim/delay_line.h>
#include <playback/playback.h>

#include "outcome.h"

enum {
    MODE_COUNT = 6
};

struct mode {
    const char *name;
    const char *sends;
    bool sends_full_state, sends_whole_scene;
    bool delays_far_news; /* so levels 2 and 3 may pass their tolerances */
};

/* The ladder, from the dearest down. */
extern const struct mode MODES[MODE_COUNT];

/* As the server labels its bytes. */
extern const char *const BYTE_KINDS[BYTE_KIND_COUNT];

/* Where the players' radii come from. */
enum view_source {
    VIEW_GIVEN,
    VIEW_WHOLE_SCENE, /* --view all */
    VIEW_OF_TRACE,    /* the outer radius is the log's, with the levels in proportion */
    VIEW_OF_WORLD,    /* each scene's own */
};

/* What sets a run apart from its behaviour's main one. */
enum series {
    SERIES_MAIN,
    SERIES_POPULATION,
    SERIES_VIEW,
};

struct run {
    enum series series;
    const struct behaviour *behaviour; /* NULL: it follows a trace or a journal */
    uint32_t bots, monsters;           /* for those two, the most clients at once */
    struct vec2 size_m;                /* of the first scene */
    struct view_radii view;
    enum view_source view_source;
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

    /* The one that the user asked for, if any, and then those of the report's chart. */
    struct network networks[MAX_NETWORKS];
    size_t network_count;
    bool has_own_network;

    uint32_t players; /* online on average, for the monthly figures; 0 for none */
    double price_per_gb;

    /* Each may be NULL. */
    struct movement_log *trace;
    struct playback *journal;
    struct content *world;         /* of --data, --map or the journal */
    struct scene_portals *portals; /* of --data, by scene */
    const char *data_folder, *map_path, *journal_path, *written_trace_path, *json_path, *html_path;
};

void study_free(struct study *study);

/* No trial found a violation, and the modes of each run had the same movement. */
bool study_is_sound(const struct study *study);

/* NULL for a mode that the study leaves out. */
const struct outcome *outcome_named(const struct study *study, const struct run *run,
                                    const char *mode_name);

/* The mode that a journal was recorded under. NULL for any other study, or a journal of format 1.
 */
const char *study_recorded_mode(const struct study *study);

/* Such as "waypoint", or "trace". */
const char *run_name(const struct study *study, const struct run *run);

/* Such as "1000 bots on 640 x 640 m, view 30/60/80 m". The caller frees it. */
char *run_describe(const struct study *study, const struct run *run);

struct vec2 run_scene_size_m(const struct study *study, const struct run *run, uint32_t plan_index);

/* The most levels that any of its players has. */
uint32_t run_level_count(const struct study *study, const struct run *run);

/* How many clients of a trial may decode what they read. */
uint32_t run_max_decoders(const struct study *study, const struct run *run,
                          const struct mode *mode);

/* Of 30 days of wire bytes to the study's players, in units of 10^12. */
double monthly_tb(const struct study *study, const struct outcome *outcome);
double monthly_cost(const struct study *study, const struct outcome *outcome);

/* The same view with another outer radius, and its levels in proportion. */
struct view_radii view_scaled_to(struct view_radii view, float outer_radius_m);

static inline float view_outer_radius_m(struct view_radii view)
{
    return view.radii_m[view.level_count - 1];
}
