#include "priority.h"

#include <assert.h>

enum {
    RANK_COUNT = 256
};

/* A counting sort: in a crowd, every client has as many records as the crowd has players. */
void priority_sort(const struct client_diff *diff, uint32_t tick, uint32_t tick_hz,
                   uint32_t **order)
{
    size_t count = diff->record_count;
    if (count == 0)
        return;
    ARRAY_RESERVE(*order, 2 * count);
    assert(*order);
    uint32_t *sorted = *order, *ranks = *order + count;

    uint32_t longest_ticks = 0, shift = 0;
    for (size_t i = 0; i < count; i++) {
        const struct record *record = &diff->records[i];
        uint32_t ticks = urgency_ticks(tick - record->due_since_tick,
                                       nearer_level(record->told_level, record->level), tick_hz);
        longest_ticks = ticks > longest_ticks ? ticks : longest_ticks;
        ranks[i] = record->is_own ? UINT32_MAX : ticks;
    }
    while (longest_ticks >> shift >= RANK_COUNT - 1)
        shift++;

    uint32_t starts[RANK_COUNT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        ranks[i] = ranks[i] == UINT32_MAX ? 0 : 1 + ((longest_ticks - ranks[i]) >> shift);
        starts[ranks[i] + 1]++;
    }
    for (size_t rank = 1; rank <= 1 + (longest_ticks >> shift); rank++)
        starts[rank] += starts[rank - 1];
    for (uint32_t i = 0; i < count; i++)
        sorted[starts[ranks[i]]++] = i;
}
