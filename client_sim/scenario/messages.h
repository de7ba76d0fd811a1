/* The kinds of message that a scenario can count, and the inbox where a client keeps them. */
#pragma once

#include <mirror/mirror.h>

#include "values.h"

struct stage;
struct player;

struct message_kind {
    const char *name;       /* also its field in the protocol's Message, if it has one */
    const struct key *keys; /* the first is "of": whom it is about */
    bool is_combat;
};

/* A NULL name ends the table. */
extern const struct message_kind MESSAGE_KINDS[];

/* NULL for an unknown name. */
const struct message_kind *message_kind_named(const char *name);

struct message {
    const struct message_kind *kind;
    uint32_t tick; /* in which it was read */
    json_t *facts;
};

/* Puts all that a mirror hears of into the player's inbox. */
struct mirror_listener inbox_listener(struct player *player);

/* Turns the ids in the latest tick's messages into names, once the stage knows that tick's truth.
 */
void inbox_name_ids(struct player *player);

void inbox_clear(struct player *player);
bool message_is_about_another(const struct message *message, const struct player *player);

/* One line, in the words that an expectation would use. */
void message_print(FILE *stream, const struct message *message);
