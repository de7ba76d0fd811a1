#include "tick.h"

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/process.h>

enum {
    MEMORY_RELEASE_INTERVAL_S = 10,
    MEMORY_GROWTH_BYTES = 8 << 20,
};

/* CPU time is that of this thread and of sync's helpers, so it leaves out any waiting. */
static struct phase_time read_clocks(const struct stages *stages)
{
    return (struct phase_time){monotonic_ns(), thread_cpu_ns() + sync_helper_cpu_ns(stages->sync)};
}

static void end_phase(struct stages *stages, enum tick_phase phase, struct phase_time *started)
{
    struct phase_time now = read_clocks(stages);
    stages->phases[phase].wall_ns += now.wall_ns - started->wall_ns;
    stages->phases[phase].cpu_ns += now.cpu_ns - started->cpu_ns;
    *started = now;
}

/* Sooner while the process grows, since every array that outgrows its place leaves a hole. */
static void release_memory_now_and_then(struct stages *stages, uint64_t now_ns)
{
    if (now_ns - stages->memory_released_ns < MEMORY_RELEASE_INTERVAL_S * NS_PER_S &&
        process_resident_bytes() < stages->resident_bytes + MEMORY_GROWTH_BYTES)
        return;
    process_release_free_memory();
    stages->memory_released_ns = now_ns;
    stages->resident_bytes = process_resident_bytes();
}

static void log_script_lines(const struct world *world)
{
    size_t count;
    const char *const *lines = world_script_lines(world, &count);
    for (size_t i = 0; i < count; i++)
        log_info("script: %s", lines[i]);
}

static void persist(struct stages *stages, struct bytes commands)
{
    const Sl__Save *save = world_save(stages->world);
    if (save)
        store_save(stages->store, save);
    if (stages->cluster)
        cluster_end_tick(stages->cluster, save);
    size_t departed_count;
    const char *const *departed_names = world_departed_names(stages->world, &departed_count);
    for (size_t i = 0; i < departed_count; i++)
        sessions_note_departure(stages->sessions, departed_names[i]);
    if (stages->journal)
        journal_append(stages->journal,
                       &(struct journal_tick){commands, world_hash(stages->world)});
}

void tick(struct stages *stages, bool overloaded)
{
    struct phase_time started = read_clocks(stages);

    if (stages->cluster)
        cluster_gather_commands(stages->cluster);
    sessions_gather_commands(stages->sessions);
    struct bytes commands = {stages->commands, arrlenu(stages->commands)};
    world_apply_commands(stages->world, commands);
    end_phase(stages, PHASE_COMMANDS, &started);

    world_simulate(stages->world);
    log_script_lines(stages->world);
    end_phase(stages, PHASE_WORLD, &started);

    world_update_aoi(stages->world);
    end_phase(stages, PHASE_AOI, &started);

    persist(stages, commands);
    arrclear(stages->commands);
    sessions_begin_logins(stages->sessions, overloaded);
    end_phase(stages, PHASE_SAVE, &started);

    sync_build_frames(stages->sync, overloaded);
    end_phase(stages, PHASE_SYNC, &started);

    sessions_write_frames(stages->sessions);
    end_phase(stages, PHASE_WRITE, &started);

    release_memory_now_and_then(stages, started.wall_ns);
}

void stages_report(const struct stages *stages, struct counter **counters)
{
    static const char *const phase_names[PHASE_COUNT] = {"commands", "world", "aoi",
                                                         "save",     "sync",  "write"};
    counter_add(counters, "ticks_total", "Ticks run.", world_tick(stages->world));
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        counter_add_labelled(counters, "tick_phase_seconds_total", "Time spent in ticks.", "phase",
                             phase_names[phase], ns_to_s(stages->phases[phase].wall_ns));
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        counter_add_labelled(counters, "tick_phase_cpu_seconds_total",
                             "CPU time of the tick's thread, and of those that share sync.",
                             "phase", phase_names[phase], ns_to_s(stages->phases[phase].cpu_ns));
    sessions_report(stages->sessions, counters);
    world_report(stages->world, counters);
    sync_report(stages->sync, counters);
    store_report(stages->store, counters);
    if (stages->cluster)
        cluster_report(stages->cluster, counters);
}
