/* Who races and by what rules: the options that `run` and `trace` share. */
#pragma once

#include "race.h"

enum {
    MAX_TRIAL_S = 86400
};

struct trials {
    const char *indexes; /* names with commas between, or "all" */
    bool peers;
    uint32_t thread_count;
    bool portable;
    struct race_rules rules;
    const char *json_path;
};

/* Entries for a table of `struct cli_option`. */
/* clang-format off */
#define TRIALS_CLI_OPTIONS(trials)                                                                 \
    {"index", "NAME,...", "The indexes to use", .text = &(trials).indexes},                        \
    {"threads", "N", "Threads that share an index's update",                                       \
     .count = &(trials).thread_count, .least = 1, .most = AOI_MAX_THREADS},                        \
    {"portable", NULL, "Use no SIMD in the indexes", .flag = &(trials).portable},                  \
    {"cpu-time", NULL, "Time steps by processor time, which a busy machine disturbs less",         \
     .flag = &(trials).rules.uses_cpu_time},                                                       \
    {"seconds", "S", "About how long to time each contender for",                                  \
     .number = &(trials).rules.budget_s, .least = 0.001, .most = MAX_TRIAL_S},                     \
    {"timeout", "S", "Stop a contender that spends this long on one step",                         \
     .count = &(trials).rules.timeout_s, .least = 1, .most = MAX_TRIAL_S},                         \
    {"json", "FILE", "Write the figures; - is standard output", .text = &(trials).json_path, .is_output = true}
/* clang-format on */

/* Where each name in a list stands among `choices`, without repeats; "all" is every one. Rejects
 * an unknown name. This and the next return an array of common/array.h, which the caller frees. */
size_t *parse_names(const char *option_name, const char *list, const char *const *choices,
                    size_t count);

/* A blank result for each contender, the peers last. Rejects what this build lacks. */
struct result *trials_entries(const struct trials *trials);
