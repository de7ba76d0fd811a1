/* Looks at every client after each tick: how far off its mirror is, and how its budget is kept. */
#pragma once

#include <bots/audit.h>

#include "venue.h"

struct lapse_mark {
    uint32_t mark, since_tick;
};

/* Set `venue` and `outcome`, and zero the rest. */
struct gauges {
    struct venue *venue;
    struct outcome *outcome;
    struct audit audit;
    uint64_t client_ticks, mirror_ticks, visible_sum; /* while measuring */
    uint32_t first_tick, longest_lapse_ticks;
    struct lapse_mark *lapse_of_id; /* growable scratch, for one client at a time */
    uint32_t mark;                  /* of that client's entries */
};

/* Once everyone is in place: notes whom each mirror has yet to learn of. */
bool gauges_start(struct gauges *gauges, struct failure *failure);

/* After every tick from then on. Errors count only while measuring; budgets always do. */
bool gauges_read(struct gauges *gauges, bool is_measuring, struct failure *failure);

/* Completes the outcome, and frees the scratch. */
void gauges_finish(struct gauges *gauges);
