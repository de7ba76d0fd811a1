/* Reads a journal's commands once, to learn how long it is and who played. */
#pragma once

#include <playback/playback.h>
#include <proto/arena.h>

struct journal_survey {
    uint32_t ticks;
    uint32_t most_players; /* at once */
};

/* Reads the playback's journal to its end. */
bool journal_survey(struct playback *playback, struct journal_survey *survey,
                    struct failure *failure);

/* Takes the next command off a tick's, or gives NULL. It lasts until the arena's next use. */
const Sl__Command *next_command(struct bytes *commands, struct arena *arena);
