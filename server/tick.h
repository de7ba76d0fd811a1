/* One step of the whole server, and what it took. */
#pragma once

#include <cluster/cluster.h>
#include <session/sessions.h>
#include <store/journal.h>
#include <world/world.h>

enum tick_phase {
    PHASE_COMMANDS,
    PHASE_WORLD,
    PHASE_AOI,
    PHASE_SAVE,
    PHASE_SYNC,
    PHASE_WRITE,
    PHASE_COUNT,
};

struct phase_time {
    uint64_t wall_ns, cpu_ns;
};

/* The stages that a tick goes through. It owns none of them. */
struct stages {
    struct sessions *sessions;
    uint8_t *commands; /* framed, for the next tick */
    struct world *world;
    struct store *store;
    struct cluster *cluster;        /* NULL on a lone server */
    struct journal_writer *journal; /* NULL unless recording */
    struct sync *sync;
    struct phase_time phases[PHASE_COUNT];       /* since the start */
    uint64_t memory_released_ns, resident_bytes; /* when free memory was last released */
};

void tick(struct stages *stages, bool overloaded);

void stages_report(const struct stages *stages, struct counter **counters);
