/* A user's own movement log (a table of tick, id, x, y, and perhaps z and radius), read whole,
 * and a playback that steps through it tick by tick. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <common/text_file.h>

enum {
    MAX_LOG_MIB = 4096,
    MAX_LOG_ROWS = 100000000,
    MAX_LOG_IDS = 10000000
};

struct movement_log_options {
    uint32_t hold_ticks;    /* how long a missing id stays in place */
    double metres_per_unit; /* of x, y, z and radius */
    double ticks_per_s;
};

#define MOVEMENT_LOG_DEFAULTS ((struct movement_log_options){0, 1, 10})

/* The flags that set them: entries for a table of `struct cli_option`. */
/* clang-format off */
#define MOVEMENT_LOG_CLI_OPTIONS(options)                                                          \
    {"hold", "TICKS", "keep an id that is missing from the log in place this long",                \
     .count = &(options).hold_ticks, .most = UINT32_MAX},                                          \
    {"scale", "METRES", "metres for each unit of the log",                                         \
     .number = &(options).metres_per_unit, .least = 1e-9, .most = 1e9},                            \
    {"trace-hz", "N", "ticks of the log in a second",                                              \
     .number = &(options).ticks_per_s, .least = 1e-3, .most = 1e9}
/* clang-format on */

/* One row, in metres. */
struct movement {
    int64_t tick;
    uint32_t id;   /* from 0; see `id_names` */
    uint32_t line; /* in the file */
    float x, y, z;
    float radius; /* 0: no view; negative: the log doesn't say */
};

struct movement_log {
    char *name;
    struct movement_log_options options;
    struct movement *rows; /* at least one; by tick, then by id */
    size_t row_count;
    char **id_names; /* in natural order (2 before 10), whatever order the rows came in */
    size_t id_count;
    size_t tick_count; /* that appear */
    bool has_z, has_radius;
    float lower[3], upper[3]; /* the corners of all positions */
};

/* Each writes problems and warnings to `report`, and returns NULL if there was a problem. */
struct movement_log *movement_log_load(const char *path, struct movement_log_options options,
                                       FILE *report);
struct movement_log *movement_log_parse(const struct text_file *file,
                                        struct movement_log_options options, FILE *report);
void movement_log_free(struct movement_log *log);

/* What was read and how it is understood, for every command that takes a log to show. */
void movement_log_print_assumptions(const struct movement_log *log, FILE *stream);

struct presence {
    const struct movement *row; /* its latest, which is from an earlier tick while it is held */
    bool arrived;               /* it was absent from the step before */
};

/* One tick that appears in the log. The arrays are in order of id, and last until the next step. */
struct movement_step {
    int64_t tick;
    const struct presence *present;
    size_t present_count;
    const uint32_t *left; /* ids that the step before had and this one lacks */
    size_t left_count;
};

struct movement_playback;

/* A log may have many playbacks, and outlives them. */
struct movement_playback *movement_playback_start(const struct movement_log *log);
void movement_playback_free(struct movement_playback *playback);

/* False after the last tick. */
bool movement_playback_next(struct movement_playback *playback, struct movement_step *step);
