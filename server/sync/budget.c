#include "budget.h"

#include <stdlib.h>

#include <common/memory.h>
#include <proto/framing.h>

/* Leaves most of the largest frame for full states, which no budget limits. */
enum {
    MAX_ROOM_BYTES = MAX_SERVER_FRAME_BYTES / 4
};

static size_t share_bytes(const struct budget *budget)
{
    return budget->bytes_s / (budget->tick_hz + 1);
}

static size_t claim_of(const struct budget *budget, size_t frame_bytes)
{
    size_t promised_bytes = share_bytes(budget) / 2;
    return frame_bytes > promised_bytes ? frame_bytes : promised_bytes;
}

struct budget budget_make(uint32_t bytes_s, uint32_t tick_hz)
{
    struct budget budget = {.bytes_s = bytes_s, .tick_hz = tick_hz};
    budget.recent_bytes = allocate_zeroed(tick_hz, sizeof *budget.recent_bytes);
    budget.claimed_bytes = claim_of(&budget, 0) * tick_hz;
    return budget;
}

void budget_free(struct budget *budget)
{
    free(budget->recent_bytes);
}

size_t budget_room(const struct budget *budget, bool behind)
{
    if (budget->bytes_s == 0)
        return MAX_ROOM_BYTES;
    if (budget->claimed_bytes >= budget->bytes_s)
        return 0;
    size_t room_bytes = budget->bytes_s - budget->claimed_bytes;
    if (behind && room_bytes > share_bytes(budget))
        room_bytes = share_bytes(budget);
    return room_bytes < MAX_ROOM_BYTES ? room_bytes : MAX_ROOM_BYTES;
}

bool budget_can_stretch_to(const struct budget *budget, size_t bytes)
{
    return budget->bytes_s == 0 || budget->spent_bytes == 0 ||
           budget->spent_bytes + bytes <= budget->bytes_s;
}

void budget_spend(struct budget *budget, size_t bytes)
{
    if (budget->bytes_s == 0)
        return;
    uint32_t *entry = &budget->recent_bytes[budget->oldest];
    budget->spent_bytes += bytes - *entry;
    budget->claimed_bytes += claim_of(budget, bytes) - claim_of(budget, *entry);
    *entry = (uint32_t)bytes;
    budget->oldest = (budget->oldest + 1) % budget->tick_hz;
}
