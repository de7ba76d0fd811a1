/* Splits one line of a scenario into words, quoted texts and pairs such as hp=90. */
#pragma once

#include <common/problems.h>

enum comparison {
    IS_EQUAL,
    IS_NOT_EQUAL,
    IS_AT_MOST,
    IS_AT_LEAST,
    IS_LESS,
    IS_MORE,
};

struct word {
    char *text;      /* without quotes; of a pair, its value */
    uint32_t column; /* of the text, in characters */
    bool quoted;     /* so it is no keyword */
    char *key;       /* NULL unless it is a pair */
    uint32_t key_column;
    enum comparison comparison;
};

struct line {
    struct place place;
    char *source;               /* as written, without its comment and outer spaces */
    struct word *words, *pairs; /* growable */
    uint32_t end_column;
};

/* Reads up to the first '\n' or NUL. The line needs freeing even after a problem. */
bool line_split(struct line *line, const char *text, struct place place, struct problems *problems);
void line_free(struct line *line);

static inline struct place line_place(const struct line *line, uint32_t column)
{
    return (struct place){line->place.file, line->place.line, column};
}
