/* The bandwidth lab's command line. */
#pragma once

#include "study.h"

enum {
    MAX_RADIUS_M = 50000,
    MAX_TICKS = 1000000
};

/* What the study can't take as it is. Text is NULL, and a number negative, until its flag is given,
 * since the defaults depend on other flags. */
struct arguments {
    const char *bots, *sizes, *behaviours, *modes, *view, *view_sweep, *tolerances, *trace_path;
    uint32_t monsters;
    double margin_m, warm_up_ticks, budget_bytes_s;
    struct movement_log_options trace_options;
    struct network network;
};

/* Sets the study's plain settings too. Exits on bad usage. */
struct arguments arguments_parse(struct study *study, int argc, char **argv);

/* Reads up to three rising numbers, and repeats the last for the rest. Returns how many it read. */
uint32_t arguments_parse_levels(const char *option_name, const char *text, double least,
                                double most, double values[LEVEL_COUNT]);

static inline const char *given_or(const char *given, const char *fallback)
{
    return given ? given : fallback;
}
