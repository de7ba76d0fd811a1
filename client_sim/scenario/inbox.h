/* The messages that one client has got since the start, or the last `clear`. */
#pragma once

#include <mirror/mirror.h>

#include "message_kinds.h"
#include "truth.h"

struct message {
    const struct message_kind *kind;
    uint32_t tick; /* in which it was read */
    json_t *facts;
};

struct inbox {
    const char *owner;
    struct message *messages; /* growable */
    size_t named_count;       /* those after these are the latest tick's, and still hold ids */
    json_t *tallies;          /* for each question asked so far: how many were read, how many fit */
};

/* Puts all that a mirror hears of into the inbox. */
struct mirror_listener inbox_listener(struct inbox *inbox);

/* Turns the ids in the latest messages into names, once the truth of their tick is known. */
void inbox_end_tick(struct inbox *inbox, uint32_t tick, const struct scenario *scenario,
                    const struct truth *truth);

void inbox_clear(struct inbox *inbox);

struct message_filter {
    const struct message_kind *kind;   /* NULL: any message that names someone but the owner */
    const char *subject;               /* NULL for anyone */
    const struct statement *statement; /* whose pairs must hold */
};

/* Asking the same again reads only the messages that came since. */
size_t inbox_count(struct inbox *inbox, struct message_filter filter);

/* One line, in the words that an expectation would use. */
void message_print(FILE *stream, const struct message *message);
