/* The message for a word that doesn't fit: what could have stood there, and what was meant. */
#pragma once

#include "form.h"

/* Starts zeroed. */
struct alternatives {
    char **words;   /* growable: keywords and choices */
    char **phrases; /* growable: descriptions of everything else */
    char **names;   /* growable: the defined names that the phrases cover */
    bool wants_name;
};

void alternatives_add_word(struct alternatives *alternatives, const char *word);
void alternatives_add_phrase(struct alternatives *alternatives, const char *phrase);
void alternatives_add_type(struct alternatives *alternatives, const struct scenario *scenario,
                           const struct value_type *type);

/* `found` is NULL at the end of the line. Frees the alternatives, and returns false. */
bool report_mismatch(struct parser *parser, struct place place, const char *found,
                     struct alternatives *alternatives);
