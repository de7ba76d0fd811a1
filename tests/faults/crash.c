/* Kills a loaded server at random moments. Each time a new one must open the database and find all
 * that was acknowledged, and the journal must replay up to the cut. Last comes a clean stop. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <common/cli.h>
#include <common/log.h>
#include <common/memory.h>
#include <harness/scratch.h>

#include "checks.h"
#include "crash_players.h"

static const float SHORTEST_RUN_S = 0.2F, LONGEST_RUN_S = 9;
static const double MAX_POSITION_AGE_S = 5;

struct trial {
    struct rig rig;
    struct crash_players *players;
    uint32_t whole_databases, replayed_journals;
};

static void start_server(struct trial *trial)
{
    const char *const flags[] = {"--data", ".", "--db", "players.db", "--record", "journal", NULL};
    rig_start(&trial->rig, flags);
}

static int note_integrity(void *is_whole, int column_count, char **texts, char **names)
{
    (void)column_count;
    (void)names;
    *(bool *)is_whole = strcmp(texts[0], "ok") == 0;
    return 0;
}

/* The next server is the first to open the database, so the recovery is its own. */
static void run_and_restart(struct trial *trial, double seconds, int signal_number,
                            struct crash_findings *findings)
{
    crash_players_play(trial->players, &trial->rig, seconds);
    kill(trial->rig.server.pid, signal_number);
    crash_players_hear_out(trial->players);
    if (signal_number == SIGKILL)
        rig_kill(&trial->rig);
    else
        rig_stop(&trial->rig);
    trial->replayed_journals += journal_replays(".", "journal");
    start_server(trial);

    sqlite3 *sqlite;
    bool is_whole = false;
    sqlite3_open_v2("players.db", &sqlite, SQLITE_OPEN_READONLY, NULL);
    sqlite3_exec(sqlite, "PRAGMA integrity_check(1)", note_integrity, &is_whole, NULL);
    trial->whole_databases += is_whole;
    crash_players_audit(trial->players, sqlite, findings);
    sqlite3_close(sqlite);
}

static bool judge(const char *ending, const struct crash_findings *found, double max_age_s)
{
    bool passed = verdict(found->accounts && !found->lost_accounts,
                          "%s: %" PRIu64 " of %" PRIu64 " acknowledged accounts lost", ending,
                          found->lost_accounts, found->accounts);
    passed &= verdict(found->guild_changes && !found->lost_guild_changes,
                      "%s: %" PRIu64 " of %" PRIu64 " acknowledged guild changes lost", ending,
                      found->lost_guild_changes, found->guild_changes);
    passed &= verdict(found->positions && found->oldest_position_s <= max_age_s,
                      "%s: the oldest of %" PRIu64 " saved positions was %.2f s old (limit %.0f)",
                      ending, found->positions, found->oldest_position_s, max_age_s);
    return verdict(!found->dropped_players, "%s: %" PRIu64 " players dropped before it", ending,
                   found->dropped_players) &&
           passed;
}

static void enter_scratch_world(struct rig *rig)
{
    const char *folder = scratch_create(&rig->failure);
    rig_require(rig, folder &&
                         scratch_write_text(folder, "scenes.csv",
                                            "name,width,height\nplain,8000,8000\n", &rig->failure));
    rig_require(rig, (folder && chdir(folder) == 0) ||
                         failed(&rig->failure, "cannot enter the scratch folder"));
}

int check_crashes(int argc, char **argv)
{
    uint32_t kill_count = 50, player_count = 500;
    uint64_t seed = 1;
    const struct cli_option options[] = {
        {"kills", "N", "How often the server is killed", .count = &kill_count, .least = 1,
         .most = 100},
        {"players", "N", "Regulars, beside the newcomers", .count = &player_count, .least = 1,
         .most = 5000},
        {"seed", "N", "Of the moments", .seed = &seed},
    };
    cli_parse(&(struct cli_command){"fault_check crash [options]", "Sees what kill -9 loses.",
                                    options, COUNT_OF(options), 0, 0},
              argc, argv);

    struct trial trial = {.players = crash_players_create(player_count, seed)};
    struct crash_findings after_kills = {0}, after_stop = {0};
    struct rng rng = rng_seeded(seed, 0);
    enter_scratch_world(&trial.rig);
    start_server(&trial);
    for (uint32_t i = 1; i <= kill_count; i++) {
        /* Only a long run can show a stale position, so the first always is. */
        double seconds = i == 1 ? LONGEST_RUN_S : rng_between(&rng, SHORTEST_RUN_S, LONGEST_RUN_S);
        run_and_restart(&trial, seconds, SIGKILL, &after_kills);
        log_info("kill %u of %u came after %.1f s", i, kill_count, seconds);
    }
    run_and_restart(&trial, MAX_POSITION_AGE_S, SIGTERM, &after_stop);
    rig_stop(&trial.rig);
    crash_players_destroy(trial.players);

    uint32_t run_count = kill_count + 1;
    bool passed = verdict(trial.whole_databases == run_count, "%u of %u databases opened whole",
                          trial.whole_databases, run_count);
    passed &= verdict(trial.replayed_journals == run_count, "%u of %u journals replayed",
                      trial.replayed_journals, run_count);
    passed &= judge("kill -9", &after_kills, MAX_POSITION_AGE_S);
    passed &= judge("clean stop", &after_stop, 0);
    return passed ? EXIT_OK : EXIT_RUN_FAILED;
}
