#include "urgency.h"

#include <assert.h>

#include <common/array.h>

enum {
    RANK_COUNT = 256
};

/* Each level nearer counts as one more second of waiting, so the far ones get their turn too. */
static uint32_t claim_ticks(const struct due *due, uint32_t tick_hz)
{
    return due->waited_ticks + (uint32_t)(LEVEL_OVERVIEW - due->level) * tick_hz;
}

/* A counting sort: in a crowd, every client has a line as long as the crowd. */
void line_up(const struct roster *roster, const struct due *dues, uint32_t tick_hz, uint32_t **line)
{
    size_t count = arrlenu(dues);
    if (count == 0)
        return;
    uint32_t longest_ticks = 0, shift = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t ticks = claim_ticks(&dues[i], tick_hz);
        longest_ticks = ticks > longest_ticks ? ticks : longest_ticks;
    }
    while (longest_ticks >> shift >= RANK_COUNT - 1)
        shift++;

    /* The second half of the array holds each due's rank for a moment. */
    arrsetlen(*line, 2 * count);
    assert(*line);
    uint32_t starts[RANK_COUNT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_own = roster->pairs[dues[i].place].id == roster->own_id;
        uint32_t rank =
            is_own ? 0 : 1 + ((longest_ticks - claim_ticks(&dues[i], tick_hz)) >> shift);
        (*line)[count + i] = rank;
        starts[rank + 1]++;
    }
    for (size_t rank = 1; rank < RANK_COUNT; rank++)
        starts[rank] += starts[rank - 1];
    for (uint32_t i = 0; i < count; i++)
        (*line)[starts[(*line)[count + i]]++] = i;
    arrsetlen(*line, count);
}
