/* What is wrong with a user's files, a line each as `file:line:column: cause`.
 * Readers report here and carry on, so that one run shows everything. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Lines and columns count from 1. Whatever is NULL or 0 is left out. */
struct place {
    const char *file;
    uint32_t line, column;
};

struct problems {
    FILE *stream; /* NULL only counts */
    size_t limit; /* of problems written, and of warnings */
    size_t count, warning_count;
    bool is_strict; /* what report_ignored() would let pass is a problem */
    /* Unless NULL, a problem is written as a warning that ends with this, such as "ignoring the
     * row". It is still counted, so that the reader knows to leave that part out. */
    const char *consequence;
};

/* Returns false, so that a caller can `return report_problem(...)`. */
bool report_problem(struct problems *problems, struct place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_warning(struct problems *problems, struct place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For what is probably a mistake, but may be the user's own data, which we must not refuse. */
void report_ignored(struct problems *problems, struct place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Nothing more will be written, so a reader may as well stop. */
static inline bool problems_are_past_limit(const struct problems *problems)
{
    return problems->count > problems->limit;
}
