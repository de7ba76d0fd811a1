/* The kinds of message that a scenario can count. */
#pragma once

#include "values.h"

struct message_kind {
    const char *name;       /* also its field in the protocol's Message, if it has one */
    const struct key *keys; /* the first is "of": whom it is about */
    bool is_combat;
};

/* The name of one, as a word of a statement. */
extern const struct value_type MESSAGE_KIND;

/* NULL for an unknown name. */
const struct message_kind *message_kind_named(const char *name);
