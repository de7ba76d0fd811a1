/* A journal, opened with the content and the options that make a world run as it did then. */
#pragma once

#include <store/journal.h>
#include <world/world.h>

struct playback {
    struct journal_reader *journal; /* at its first tick */
    struct journal_header header;
    struct content *content;
    struct world_options world_options; /* for world_create(); the AOI's are yours to change */
    bool has_comparable_hashes;         /* false where the journal's rules hashed other things */
};

/* `data_folder` and `map_path` may be NULL. They serve only a journal of format 1, which does not
 * hold its content; for one of those, the demo worlds that ship with the programs are tried too.
 * Problems in the content go to standard error. A failure leaves nothing to close. */
bool playback_open(struct playback *playback, const char *path, const char *data_folder,
                   const char *map_path, struct failure *failure);

/* After the world that used it has been destroyed. */
void playback_close(struct playback *playback);
