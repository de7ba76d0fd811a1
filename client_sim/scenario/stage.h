/* A scenario while it plays: the server, its players, and what has happened so far. */
#pragma once

#include <harness/lock_step.h>
#include <harness/server_process.h>

#include "inbox.h"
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
    struct inbox inbox;
};

/* A false expectation, or what stopped the scenario. */
struct failed_line {
    const struct statement *statement; /* NULL for none */
    uint32_t tick;
    size_t report_offset; /* where its account starts */
};

struct stage {
    const struct scenario *scenario;
    struct server_process server;
    struct control_link *link;
    struct lock_step *driver;
    struct client_buffers *buffers;

    struct player **players; /* growable */
    struct view view;        /* for the players still to come */
    uint32_t tick;           /* counts from 1 */
    uint32_t server_tick;
    struct truth truth;
    struct logged_cast *casts;         /* growable, the oldest first */
    json_t *latest_notes;              /* each with its "tick" */
    const struct statement *statement; /* being played */

    /* Of the next tick. */
    const char **newcomers;                    /* growable: those who get a new id in it */
    const struct statement **order_statements; /* growable: which gave each of its orders */
    uint32_t waiting_line;                     /* the first that waits for it, or 0 */

    FILE *report;
    struct failed_line *failed_lines; /* growable */
    struct failure failure;           /* what stopped the scenario */
    bool has_script_error;            /* that was it */

    struct trace *trace;       /* NULL without --trace */
    struct playback *playback; /* NULL without --html */
};

/* NULL for a monster, an NPC or a player whose line has not been played. */
struct player *stage_player(const struct stage *stage, const char *name);

/* The player that the statement's first value names, or NULL with the failure set. */
struct player *stage_subject(struct stage *stage, const struct statement *statement);

/* The line being played, or 0. */
uint32_t stage_line(const struct stage *stage);

/* Comes before the failure is written to the report. */
void stage_note_failure(struct stage *stage);

/* Remembers that the line being played waits for a tick. */
void stage_note_waiting(struct stage *stage);

void stage_order(struct stage *stage, const char *subject, Sl__Order *order);
