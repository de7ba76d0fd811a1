#include "replay.h"

#include <inttypes.h>

#include <common/clock.h>
#include <common/figures.h>
#include <common/log.h>
#include <store/journal.h>

enum {
    PROGRESS_INTERVAL_S = 5
};

struct outcome {
    uint32_t matching_ticks;
    bool diverged;
    enum journal_status ending;
};

static struct outcome run_journal(struct journal_reader *reader, struct world *world)
{
    struct outcome outcome = {0};
    uint64_t progress_due_ns = monotonic_ns() + PROGRESS_INTERVAL_S * NS_PER_S;
    struct journal_tick recorded;
    while ((outcome.ending = journal_read(reader, &recorded)) == JOURNAL_TICK) {
        world_apply_commands(world, recorded.commands);
        world_simulate(world);
        world_update_aoi(world);
        outcome.diverged = world_hash(world) != recorded.state_hash;
        if (outcome.diverged)
            break;
        outcome.matching_ticks++;
        if (monotonic_ns() > progress_due_ns) {
            log_info("replayed %" PRIu32 " ticks so far", outcome.matching_ticks);
            progress_due_ns += PROGRESS_INTERVAL_S * NS_PER_S;
        }
    }
    return outcome;
}

static enum exit_status tell(const struct settings *settings, struct outcome outcome)
{
    const char *path = settings->replay_path;
    uint32_t ticks = outcome.matching_ticks;
    bool cut_short = outcome.ending == JOURNAL_CUT_SHORT,
         damaged = outcome.ending == JOURNAL_DAMAGED;
    if (outcome.diverged)
        log_error("%s: the state hash differs at tick %" PRIu32, path, ticks + 1);
    else if (damaged)
        log_error("%s: damaged after tick %" PRIu32, path, ticks);
    else if (cut_short)
        log_warning("%s: cut short after tick %" PRIu32 ", as by a crash", path, ticks);
    fprintf(figures_table_stream(settings->json_path),
            "replayed %" PRIu32 " ticks to the recorded state hashes\n", ticks);

    json_t *figures = json_pack("{sI sb sb sb}", "ticks", (json_int_t)ticks, "diverged",
                                outcome.diverged, "cut_short", cut_short, "damaged", damaged);
    if (!figures_write_json(settings->json_path, figures) || outcome.diverged)
        return EXIT_RUN_FAILED;
    return damaged ? EXIT_BAD_INPUT : EXIT_OK;
}

static struct world *create_recorded_world(const struct settings *settings,
                                           const struct journal_header *header,
                                           struct failure *failure)
{
    struct world_options options = settings->world;
    if (header->rules_version > WORLD_RULES_VERSION) {
        failed(failure,
               "%s needs the newer game rules of release %s (version %" PRIu32
               "; this server knows up to %d)",
               settings->replay_path, header->release, header->rules_version, WORLD_RULES_VERSION);
        return NULL;
    }
    if (header->content_fingerprint != options.content->fingerprint) {
        failed(failure,
               "%s was recorded with other content (fingerprint %016" PRIx64
               ", release %s): give the same --data and --map",
               settings->replay_path, header->content_fingerprint, header->release);
        return NULL;
    }
    if (header->tick_hz < 1 || header->tick_hz > MAX_TICK_HZ) {
        failed(failure, "%s has an impossible tick rate", settings->replay_path);
        return NULL;
    }
    options.tick_hz = header->tick_hz;
    options.seed = header->seed;
    return world_create(&options, failure);
}

enum exit_status replay(const struct settings *settings)
{
    struct failure failure;
    struct journal_header header;
    struct journal_reader *reader = journal_open(settings->replay_path, &header, &failure);
    struct world *world = reader ? create_recorded_world(settings, &header, &failure) : NULL;

    enum exit_status status = EXIT_BAD_INPUT;
    if (world) {
        status = tell(settings, run_journal(reader, world));
        world_destroy(world);
    } else {
        log_error("%s", failure.text);
    }
    if (reader)
        journal_close(reader);
    return status;
}
