/* Fighting bots stay, while visitors log in, talk, join things and leave in every way, on a server
 * that saves and records. Its memory must level off, and every descriptor must come back. */
#include <inttypes.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/statistics.h>
#include <harness/scratch.h>

#include "checks.h"
#include "intents.h"
#include "rig.h"

enum {
    TURN_MS = 100,
    TURNS_IN_A_VISIT = 50, /* on average */
    NAMES_FOR_EACH_PLACE = 4,
    PROGRESS_INTERVAL_S = 30,
    TURNS_TO_LET_GO = 100 /* for closed connections to stop lingering */
};

struct soak {
    uint32_t fighter_count, visitor_count;
    double seconds, max_growth_mib;

    struct rig rig;
    struct swarm *swarm;
    struct client **visitors; /* NULL for an empty place */
    struct rng rng;
    uint64_t violation_count, new_name_count;
    double *memory_samples_mib, *descriptor_samples; /* growable */
};

/* Names are few, so some logins replace a visitor who is still there. The caller frees it. */
static char *some_name(struct soak *soak)
{
    return bot_name_create("visitor",
                           rng_below(&soak->rng, soak->visitor_count * NAMES_FOR_EACH_PLACE));
}

static struct client *arrive(struct soak *soak)
{
    bool is_new = rng_below(&soak->rng, 10) == 0;
    char *name = is_new ? format_text("new%" PRIu64, ++soak->new_name_count) : some_name(soak);
    struct client *client = rig_connect(&soak->rig, NULL);
    if (rng_below(&soak->rng, 20) == 0)
        client_log_in(client, swarm_bot_name(soak->swarm, 0), "a wrong key");
    else
        client_log_in(client, name, "");
    free(name);
    return client;
}

static void depart(struct soak *soak, struct client **place)
{
    if (*place)
        soak->violation_count += mirror_violation_count(client_mirror(*place));
    client_destroy(*place);
    *place = NULL;
}

static void act(struct soak *soak, struct client *client)
{
    static const Sl__Scope GROUPS[] = {SL__SCOPE__SCOPE_PARTY, SL__SCOPE__SCOPE_GUILD,
                                       SL__SCOPE__SCOPE_FRIENDS};
    struct rng *rng = &soak->rng;
    char *name = some_name(soak);
    uint32_t roll = rng_below(rng, 100);
    if (roll < 10)
        walk_toward(client, rng_between(rng, 0, 360));
    else if (roll < 11)
        say(client, rng_below(rng, SL__SCOPE__SCOPE_WHISPER + 1), name, "hello");
    else if (roll < 16)
        socialise(client, rng_below(rng, SL__SOCIAL_INTENT__ACTION__FOUND + 1),
                  GROUPS[rng_below(rng, COUNT_OF(GROUPS))], name);
    else if (roll == 99 && rng_below(rng, 4) == 0)
        send_garbage(client, rng);
    free(name);
}

static void drive_visitors(struct soak *soak)
{
    for (uint32_t i = 0; i < soak->visitor_count; i++) {
        struct client **place = &soak->visitors[i];
        if (!*place)
            *place = arrive(soak);
        client_flush(*place);
        if (rng_below(&soak->rng, TURNS_IN_A_VISIT) == 0 || !client_read(*place))
            depart(soak, place);
        else
            act(soak, *place);
    }
}

static void play(struct soak *soak)
{
    uint64_t began_ns = monotonic_ns();
    for (double elapsed_s = 0, shown_s = 0; elapsed_s < soak->seconds;) {
        drive_visitors(soak);
        rig_require(&soak->rig, swarm_run(soak->swarm, TURN_MS, &soak->rig.failure));
        arrput(soak->memory_samples_mib, rig_memory_mib(&soak->rig, "VmRSS"));
        arrput(soak->descriptor_samples, rig_counter(&soak->rig, "process_open_descriptors", NULL));

        elapsed_s = ns_to_s(monotonic_ns() - began_ns);
        if (elapsed_s - shown_s >= PROGRESS_INTERVAL_S) {
            shown_s = elapsed_s;
            log_info("%4.0f s: %.1f MiB, %.0f descriptors", elapsed_s,
                     arrlast(soak->memory_samples_mib), arrlast(soak->descriptor_samples));
        }
    }
}

/* Counts quarters from 1. The first is the warm-up. */
static double median_of_quarter(double *samples, size_t quarter)
{
    size_t count = arrlenu(samples) / 4;
    return percentile(samples + (quarter - 1) * count, count, 50);
}

static bool judge_play(struct soak *soak)
{
    struct rig *rig = &soak->rig;
    struct swarm_tally tally = swarm_tally(soak->swarm);
    uint64_t violation_count = tally.violations + soak->violation_count;
    double replaced_count = rig_counter(rig, "disconnects_total", "replaced");
    bool passed = verdict(replaced_count > 0, "%.0f logins, of which %.0f replaced another",
                          rig_counter(rig, "logins_total", NULL), replaced_count);
    passed &=
        verdict(tally.connected == soak->fighter_count && !tally.disconnects && !violation_count,
                "%u fighters stayed and %u were dropped; %" PRIu64 " violations in all",
                tally.connected - tally.disconnects, tally.disconnects, violation_count);

    double early_mib = median_of_quarter(soak->memory_samples_mib, 2),
           late_mib = median_of_quarter(soak->memory_samples_mib, 4);
    passed &=
        verdict(late_mib - early_mib <= soak->max_growth_mib,
                "memory: %.1f MiB in the second quarter, %.1f in the last", early_mib, late_mib);
    double early_count = median_of_quarter(soak->descriptor_samples, 2),
           late_count = median_of_quarter(soak->descriptor_samples, 4);
    return verdict(late_count - early_count <= soak->visitor_count / 4.0,
                   "descriptors: %.0f in the second quarter, %.0f in the last", early_count,
                   late_count) &&
           passed;
}

static bool judge_emptied_server(struct rig *rig, size_t first_descriptor_count)
{
    for (int turn = 0; turn < TURNS_TO_LET_GO && rig_descriptor_count(rig) > first_descriptor_count;
         turn++)
        usleep(TURN_MS * 1000);
    return verdict(rig_descriptor_count(rig) == first_descriptor_count,
                   "descriptors: %zu before anyone came, %zu after all had left",
                   first_descriptor_count, rig_descriptor_count(rig));
}

static void start_saving_server(struct rig *rig)
{
    /* In huge pages its memory would grow 2 MiB at a time, so that a few bytes could look like a
     * leak, and a small leak like none. The server inherits this setting. */
    prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
    const char *folder = scratch_create(&rig->failure);
    rig_require(rig, folder != NULL);
    char *database = format_text("%s/players.db", folder);
    char *journal = format_text("%s/journal", folder);
    rig_start(rig, (const char *const[]){"--db", database, "--record", journal, NULL});
    free(database);
    free(journal);
    rig_counter(rig, "clients", NULL); /* so that the control link has been accepted */
}

int check_soak(int argc, char **argv)
{
    struct soak soak = {.fighter_count = 200,
                        .visitor_count = 200,
                        .seconds = 600,
                        .max_growth_mib = 2,
                        .rng = rng_seeded(1, 0)};
    const struct cli_option options[] = {
        {"fighters", "N", "Bots that stay", .count = &soak.fighter_count, .least = 1, .most = 5000},
        {"visitors", "N", "Players at a time who come and go", .count = &soak.visitor_count,
         .least = 8, .most = 5000},
        {"seconds", "S", "How long", .number = &soak.seconds, .least = 4, .most = 1e6},
        {"max-growth", "MIB", "From the second quarter to the last; sanitizers need a lot",
         .number = &soak.max_growth_mib, .least = 0, .most = 1e6},
    };
    cli_parse(&(struct cli_command){"fault_check soak [options]", "Looks for leaks.", options,
                                    COUNT_OF(options), 0, 0},
              argc, argv);

    start_saving_server(&soak.rig);
    size_t first_descriptor_count = rig_descriptor_count(&soak.rig);
    soak.swarm = rig_start_fighters(&soak.rig, soak.fighter_count);
    soak.visitors = allocate_zeroed(soak.visitor_count, sizeof(struct client *));
    play(&soak);
    for (uint32_t i = 0; i < soak.visitor_count; i++)
        depart(&soak, &soak.visitors[i]);
    bool passed = judge_play(&soak);
    swarm_destroy(soak.swarm);
    passed &= judge_emptied_server(&soak.rig, first_descriptor_count);

    rig_stop(&soak.rig);
    free(soak.visitors);
    arrfree(soak.memory_samples_mib);
    arrfree(soak.descriptor_samples);
    return passed ? EXIT_OK : EXIT_RUN_FAILED;
}
