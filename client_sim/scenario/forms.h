/* The language as a table: each form that a statement can take, and what it does. */
#pragma once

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
    struct script *script;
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
    /* Notes what later lines rely on, and reports what the pattern cannot rule out. */
    void (*declare)(struct parser *parser, const struct statement *statement);
};

/* The first form that fits a line wins. A NULL pattern ends the table. */
extern const struct form FORMS[];

extern const struct key SKILL_KEYS[];
