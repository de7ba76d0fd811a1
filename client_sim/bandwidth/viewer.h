/* One client, as the meters see it, whether it has a socket or is replayed from a journal. */
#pragma once

#include <client/client.h>

#include "study.h"

/* An entity that has been outside its tolerance in a mirror since some tick. */
struct lapse {
    uint32_t id, since_tick;
};

struct viewer {
    /* The trial sets these, and keeps `traffic` up to date. */
    const struct mirror *mirror;
    struct client_traffic traffic;
    uint32_t *unlearnt_ids; /* growable: in its view at the start, and not yet in its mirror */

    struct meters *meters;
    uint32_t number;
    bool decodes; /* otherwise it only reads, once it has been welcomed */
    struct client_traffic counted;
    uint64_t measured_bytes, measured_ticks;
    uint64_t received_by_tick[MAX_TICK_HZ]; /* a ring of the last second */
    struct lapse *lapses;                   /* growable */
};
