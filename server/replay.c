#include "replay.h"

#include <inttypes.h>

#include <common/clock.h>
#include <common/figures.h>
#include <common/log.h>
#include <playback/playback.h>
#include <playback/scene_trace.h>

enum {
    PROGRESS_INTERVAL_S = 5
};

struct outcome {
    uint32_t ticks; /* before any that diverged */
    bool hashes_compared, diverged;
    enum journal_status ending;
};

static struct outcome run_journal(const struct playback *playback, struct world *world,
                                  struct scene_trace *trace)
{
    struct outcome outcome = {.hashes_compared = playback->has_comparable_hashes};
    uint64_t progress_due_ns = monotonic_ns() + PROGRESS_INTERVAL_S * NS_PER_S;
    struct journal_tick recorded;
    while ((outcome.ending = journal_read(playback->journal, &recorded)) == JOURNAL_TICK) {
        world_apply_commands(world, recorded.commands);
        world_simulate(world);
        world_update_aoi(world);
        outcome.diverged = outcome.hashes_compared && world_hash(world) != recorded.state_hash;
        if (outcome.diverged)
            break;
        if (trace)
            scene_trace_add(trace, world);
        outcome.ticks++;
        if (monotonic_ns() > progress_due_ns) {
            log_info("replayed %" PRIu32 " ticks so far", outcome.ticks);
            progress_due_ns += PROGRESS_INTERVAL_S * NS_PER_S;
        }
    }
    return outcome;
}

static enum exit_status report(const struct settings *settings, struct outcome outcome)
{
    const char *path = settings->replay_path;
    uint32_t ticks = outcome.ticks;
    bool cut_short = outcome.ending == JOURNAL_CUT_SHORT,
         damaged = outcome.ending == JOURNAL_DAMAGED;
    if (outcome.diverged)
        log_error("%s: the state hash differs at tick %" PRIu32, path, ticks + 1);
    else if (damaged)
        log_error("%s: damaged after tick %" PRIu32, path, ticks);
    else if (cut_short)
        log_warning("%s: cut short after tick %" PRIu32 ", as by a crash", path, ticks);
    fprintf(figures_table_stream(settings->json_path), "replayed %" PRIu32 " ticks %s\n", ticks,
            outcome.hashes_compared
                ? "to the recorded state hashes"
                : "under version 1 of the rules; the journal's own hashes were not compared");

    json_t *figures = json_pack("{sI sb sb sb sb}", "ticks", (json_int_t)ticks, "diverged",
                                outcome.diverged, "cut_short", cut_short, "damaged", damaged,
                                "hashes_compared", outcome.hashes_compared);
    if (!figures_write_json(settings->json_path, figures) || outcome.diverged)
        return EXIT_RUN_FAILED;
    return damaged ? EXIT_BAD_INPUT : EXIT_OK;
}

static enum exit_status give_up(const struct failure *failure, enum exit_status status)
{
    log_error("%s", failure->text);
    return status;
}

static enum exit_status replay_in(struct world *world, const struct playback *playback,
                                  const struct settings *settings)
{
    struct failure failure;
    struct scene_trace *trace = NULL;
    if (settings->trace_path) {
        trace = scene_trace_open(settings->trace_path, playback->content, settings->trace_scene,
                                 &failure);
        if (!trace)
            return give_up(&failure, EXIT_BAD_INPUT);
    }
    enum exit_status status = report(settings, run_journal(playback, world, trace));
    if (trace && !scene_trace_close(trace, &failure))
        return give_up(&failure, status == EXIT_OK ? EXIT_RUN_FAILED : status);
    return status;
}

enum exit_status replay(const struct settings *settings)
{
    struct failure failure;
    struct playback playback;
    if (!playback_open(&playback, settings->replay_path, settings->data_folder, settings->map_path,
                       &failure))
        return give_up(&failure, EXIT_BAD_INPUT);
    playback.world_options.aoi_index = settings->world.aoi_index;
    playback.world_options.aoi_threads = settings->world.aoi_threads;

    struct world *world = world_create(&playback.world_options, &failure);
    enum exit_status status =
        world ? replay_in(world, &playback, settings) : give_up(&failure, EXIT_BAD_INPUT);
    if (world)
        world_destroy(world);
    playback_close(&playback);
    return status;
}
