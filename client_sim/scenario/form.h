/* One form that a statement can take: how it is written, and what it does. */
#pragma once

#include <string.h>

#include "values.h"

struct stage;

enum key_use {
    KEYS_MAY_SET,
    KEYS_MUST_SET,
    KEYS_MAY_COMPARE,
    KEYS_MUST_COMPARE,
};

/* What the parser knows while it reads a file. */
struct parser {
    struct scenario *scenario;
    struct problems problems;
    size_t *open_repeats; /* growable: their places among the statements, the innermost last */
    double step_count;
};

struct form {
    /* Keywords in small letters and slots in capitals. A slot that ends in "..." repeats. */
    const char *pattern;
    /* False ends the scenario, with the stage's failure set. NULL for a definition. */
    bool (*run)(struct stage *stage, const struct statement *statement);
    const struct key *keys;
    enum key_use key_use;
    bool takes_properties; /* their names are keys too */
    bool takes_unknown;    /* as the value of one */
    bool is_control_flow;  /* it only runs ticks, or other statements */
    /* Notes what later lines rely on, and reports what the pattern cannot rule out. */
    void (*declare)(struct parser *parser, const struct statement *statement);
};

static inline bool form_is_expectation(const struct form *form)
{
    return strncmp(form->pattern, "expect ", strlen("expect ")) == 0;
}
