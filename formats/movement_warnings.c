#include "movement_warnings.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include <common/memory.h>
#include <formats/movement_playback.h>

/* Past this, neighbouring floats are more than 6 cm apart. */
#define COARSE_DISTANCE_M 1048576.0F
/* The year 2001 in Unix seconds, or three years of ticks at 10 Hz. */
#define EARLIEST_CLOCK_TIME 1000000000
/* Milliseconds at 60 frames a second. */
#define CLOCK_TICKS_APART 16
#define LEAST_TICKS_TO_JUDGE 5

static void warn_of_coarse_positions(const struct movement_log *log, struct problems *problems)
{
    float farthest_m = 0;
    for (size_t axis = 0; axis < COUNT_OF(log->lower); axis++)
        farthest_m = fmaxf(farthest_m, fmaxf(-log->lower[axis], log->upper[axis]));
    if (farthest_m >= COARSE_DISTANCE_M)
        report_warning(problems, (struct place){.file = log->name},
                       "positions reach %.0f m, where they are rounded to steps of %g m; move the "
                       "origin nearer, or give --scale",
                       farthest_m, nextafterf(farthest_m, INFINITY) - farthest_m);
}

static void warn_of_upward_y(const struct movement_log *log, struct problems *problems)
{
    float y_span_m = log->upper[1] - log->lower[1], z_span_m = log->upper[2] - log->lower[2];
    if (z_span_m > 2 * y_span_m)
        report_warning(problems, (struct place){.file = log->name},
                       "z spans %g m and y only %g m, but x and y are taken as the ground. If y is "
                       "the height, as in Unity and Godot, swap the two headings",
                       z_span_m, y_span_m);
}

static void warn_of_rounded_ids(const struct movement_log *log, struct problems *problems)
{
    for (size_t id = 0; id < log->id_count; id++) {
        if (fnmatch("[1-9][.,][0-9]*E+[12][0-9]", log->id_names[id], 0) != 0)
            continue;
        report_warning(problems, (struct place){.file = log->name},
                       "id \"%s\" was rounded by a spreadsheet, so several ids may have become "
                       "one; export the log again, with ids as text",
                       log->id_names[id]);
        return;
    }
}

static void warn_of_clock_times(const struct movement_log *log, struct problems *problems)
{
    double span = (double)log->rows[log->row_count - 1].tick - (double)log->rows[0].tick;
    bool is_sparse = log->tick_count > LEAST_TICKS_TO_JUDGE &&
                     span >= (double)(log->tick_count - 1) * CLOCK_TICKS_APART;
    if ((log->rows[0].tick >= EARLIEST_CLOCK_TIME || is_sparse) &&
        log->options.ticks_per_s == MOVEMENT_LOG_DEFAULTS.ticks_per_s)
        report_warning(problems, (struct place){.file = log->name},
                       "the ticks look like clock times; give --trace-hz 1 for seconds, or 1000 "
                       "for milliseconds");
}

static size_t count_returns(const struct movement_log *log)
{
    size_t arrivals = 0;
    struct movement_playback *playback = movement_playback_start(log);
    for (struct movement_step step; movement_playback_next(playback, &step);) {
        for (size_t i = 0; i < step.present_count; i++)
            arrivals += step.present[i].arrived;
    }
    movement_playback_free(playback);
    return arrivals - log->id_count;
}

static void warn_of_flickering_ids(const struct movement_log *log, struct problems *problems)
{
    size_t returns = count_returns(log);
    if (returns > log->row_count / 4)
        report_warning(problems, (struct place){.file = log->name},
                       "in %zu of %zu rows an id comes back after leaving; if each row has a time "
                       "of its own, or only changes are logged, give --hold, with the longest gap "
                       "between an id's rows",
                       returns, log->row_count);
}

void movement_log_warn(const struct movement_log *log, struct problems *problems)
{
    warn_of_coarse_positions(log, problems);
    warn_of_upward_y(log, problems);
    warn_of_rounded_ids(log, problems);
    warn_of_clock_times(log, problems);
    warn_of_flickering_ids(log, problems);
}
