/* The rules of server/social, for players who may be on any node. Here the database holds the
 * state, and each request is one transaction, so a change is told only once it is on disk. */
#pragma once

#include "group_events.h"

/* For a join, a leave, a whisper or a social intent. */
void group_rules_apply(struct group_work *work, const Sl__Command *command);

/* Notes a guild's name in the form in which names are compared, so that nobody founds it again. */
void group_rules_note_guild(struct sql *sql, const char *name);
