/* A user's own movement log (a table of tick, id, x, y, and perhaps z and radius), read whole. */
#pragma once

#include <stdio.h>

#include <common/text_file.h>
#include <formats/movement_playback.h>

enum {
    MAX_LOG_MIB = 4096,
    MAX_LOG_ROWS = 100000000,
    MAX_LOG_IDS = 10000000
};

/* The flags that set them: entries for a table of `struct cli_option`. */
/* clang-format off */
#define MOVEMENT_LOG_CLI_OPTIONS(options)                                                          \
    {"hold", "TICKS", "keep an id that is missing from the log in place this long",                \
     .count = &(options).hold_ticks, .most = UINT32_MAX},                                          \
    {"scale", "METRES", "metres for each unit of the log",                                         \
     .number = &(options).metres_per_unit, .least = 1e-9, .most = 1e9},                            \
    {"trace-hz", "N", "ticks of the log in a second",                                              \
     .number = &(options).ticks_per_s, .least = 1e-3, .most = 1e9},                            \
    {"columns", "NAME=C,...", "the log's columns, by heading or number from 1: tick=frame,id=2",   \
     .text = &(options).columns}
/* clang-format on */

/* Each writes problems and warnings to `report`, and returns NULL if there was a problem. */
struct movement_log *movement_log_load(const char *path, struct movement_log_options options,
                                       FILE *report);
struct movement_log *movement_log_parse(const struct text_file *file,
                                        struct movement_log_options options, FILE *report);
void movement_log_free(struct movement_log *log);

/* What was read and how it is understood, for every command that takes a log to show. */
void movement_log_print_assumptions(const struct movement_log *log, FILE *stream);
