/* A scenario while it plays: the server, its players, and what has happened so far. */
#pragma once

#include <harness/lock_step.h>
#include <harness/server_process.h>

#include "casts.h"
#include "messages.h"
#include "truth.h"

struct view {
    float radii_m[MAX_VIEW_RADII];
    size_t radius_count; /* 0: the scene's own */
    float margin_m;
};

struct player {
    struct stage *stage;
    const char *name;
    const struct statement *introduction;
    struct view view;
    struct client *client; /* its latest, which may be closed */
    bool is_stalled, drop_is_expected;
    struct message *inbox; /* growable */
};

struct stage {
    const struct script *script;
    struct server_process server;
    struct control_link *link;
    struct lock_step *driver;
    struct client_buffers *buffers;

    struct player **players; /* growable */
    struct view view;        /* for the players still to come */
    uint32_t tick;           /* counts from 1 */
    uint32_t server_tick;
    struct truth truth;
    struct cast_log casts;
    const char **newcomers; /* growable: those who get a new id in the next tick */
    uint32_t line;          /* being played */
    uint32_t waiting_line;  /* the first that waits for a tick to take effect, or 0 */

    FILE *report;
    size_t failed_expectations;
    struct failure failure; /* what stopped the scenario */
};

/* Takes a stage with its script, its report and a running server. Sets the failure if it fails. */
bool stage_open(struct stage *stage);
void stage_close(struct stage *stage);

bool stage_play(struct stage *stage, const struct statement *statements, size_t count);
bool stage_tick(struct stage *stage);

/* Fails when the server dropped a player and no expectation said so. */
bool stage_check_drops(struct stage *stage);

/* NULL for a monster, an NPC or a player whose line has not been played. */
struct player *stage_player(const struct stage *stage, const char *name);

/* The player that the statement's first value names, or NULL with the failure set. */
struct player *stage_subject(struct stage *stage, const struct statement *statement);

/* Remembers that the line being played waits for a tick. */
void stage_note_waiting(struct stage *stage);

void stage_order(struct stage *stage, const char *subject, Sl__Order *order);
