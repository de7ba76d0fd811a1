/* Reads a journal's commands once, to learn how long it is and who played. */
#pragma once

#include <common/hash_map.h>
#include <playback/playback.h>
#include <proto/arena.h>

struct journal_survey {
    uint32_t ticks;
    uint32_t most_players; /* at once */
    /* By player id, a uint32_t of Features. A journal doesn't say which a client asked for, so one
     * that casts is taken to want its cooldowns, and one that sends `move` its acknowledgements. */
    struct hash_map *features;
};

/* Reads the playback's journal to its end. The caller frees the features even after a failure. */
bool journal_survey(struct playback *playback, struct journal_survey *survey,
                    struct failure *failure);

/* Takes the next command off a tick's, or gives NULL. It lasts until the arena's next use. */
const Sl__Command *next_command(struct bytes *commands, struct arena *arena);
