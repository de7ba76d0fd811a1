#include "tick.h"

#include <common/array.h>
#include <common/clock.h>

static void end_phase(struct stages *stages, enum tick_phase phase, uint64_t *started_ns)
{
    uint64_t now_ns = monotonic_ns();
    stages->phase_ns[phase] += now_ns - *started_ns;
    *started_ns = now_ns;
}

static void persist(struct stages *stages, struct bytes commands)
{
    const Sl__Save *save = world_save(stages->world);
    if (save)
        store_save(stages->store, save);
    if (stages->journal)
        journal_append(stages->journal,
                       &(struct journal_tick){commands, world_hash(stages->world)});
}

void tick(struct stages *stages, bool overloaded)
{
    uint64_t started_ns = monotonic_ns();

    sessions_gather_commands(stages->sessions);
    struct bytes commands = {stages->commands, arrlenu(stages->commands)};
    world_apply_commands(stages->world, commands);
    end_phase(stages, PHASE_COMMANDS, &started_ns);

    world_simulate(stages->world);
    end_phase(stages, PHASE_WORLD, &started_ns);

    world_update_aoi(stages->world);
    end_phase(stages, PHASE_AOI, &started_ns);

    persist(stages, commands);
    arrclear(stages->commands);
    sessions_begin_logins(stages->sessions, overloaded);
    end_phase(stages, PHASE_SAVE, &started_ns);

    sync_build_frames(stages->sync, overloaded);
    end_phase(stages, PHASE_SYNC, &started_ns);

    sessions_write_frames(stages->sessions);
    end_phase(stages, PHASE_WRITE, &started_ns);
}

void stages_report(const struct stages *stages, struct counter **counters)
{
    static const char *const phase_names[PHASE_COUNT] = {"commands", "world", "aoi",
                                                         "save",     "sync",  "write"};
    counter_add(counters, "ticks_total", "Ticks run.", world_tick(stages->world));
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        counter_add_labelled(counters, "tick_phase_seconds_total", "Time spent in ticks.", "phase",
                             phase_names[phase], ns_to_s(stages->phase_ns[phase]));
    sessions_report(stages->sessions, counters);
    world_report(stages->world, counters);
    sync_report(stages->sync, counters);
    store_report(stages->store, counters);
}
