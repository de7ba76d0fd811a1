/* Who races: the options that `run` and `trace` share, and the contenders that they name. */
#pragma once

#include "race.h"

enum {
    MAX_THREADS = 64,
    MAX_TIMEOUT_S = 86400
};

struct lineup {
    const char *indexes; /* names with commas between, or "all" */
    bool peers;
    uint32_t thread_count;
    bool portable;
};

/* Where each name in a list stands among `choices`, without repeats; "all" is every one. Rejects
 * an unknown name. This and the next return an array of common/array.h, which the caller frees. */
size_t *parse_names(const char *option_name, const char *list, const char *const *choices,
                    size_t count);

/* A blank result for each contender, the peers last. Rejects what this build lacks. */
struct result *lineup_entries(const struct lineup *lineup);
