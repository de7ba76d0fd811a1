/* A recording of a run: what it started from, then each tick's commands and state hash. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/failure.h>
#include <content/content.h>
#include <proto/framing.h>

enum {
    MAX_TICK_HZ = 120
};

/* How the recorded server replicated. It has no effect on the run. */
struct journal_sync {
    char mode[16]; /* empty when not known */
    float tolerances_m[MAX_VIEW_LEVELS];
    uint32_t budget_bytes_s;
};

struct journal_header {
    uint32_t tick_hz;
    uint64_t seed;
    uint64_t content_fingerprint;
    uint32_t rules_version;
    char release[32]; /* for messages; filled by reading, since a writer knows its own */
    struct content_bundle content; /* no files in format 1; when read, it lasts until the close */
    struct journal_sync sync;
};

struct journal_tick {
    struct bytes commands; /* framed, as the world takes them */
    uint64_t state_hash;   /* after the tick */
};

struct journal_writer;

/* Refuses to replace a file that is not a journal. Waits until the header has been written. */
struct journal_writer *journal_create(const char *path, const struct journal_header *header,
                                      struct failure *failure);

/* Never waits for the disk. If that fails or falls too far behind, the recording ends there, with
 * a line in the log, and the run goes on. */
void journal_append(struct journal_writer *writer, const struct journal_tick *tick);

/* False when the recording is incomplete. */
bool journal_finish(struct journal_writer *writer);

struct journal_reader;

struct journal_reader *journal_open(const char *path, struct journal_header *header,
                                    struct failure *failure);

enum journal_status {
    JOURNAL_TICK,
    JOURNAL_END,
    JOURNAL_CUT_SHORT, /* as by a crash: all before the cut is good */
    JOURNAL_DAMAGED,
};

/* The tick's bytes last until the next call. */
enum journal_status journal_read(struct journal_reader *reader, struct journal_tick *tick);
void journal_close(struct journal_reader *reader);
