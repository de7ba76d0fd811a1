/* A cluster whose players travel and earn gold, while one thing after another goes wrong. After
 * each fault, every player must be earning again before the next one comes. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include <common/cli.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/memory.h>

#include "checks.h"
#include "rig.h"
#include "travellers.h"

enum {
    NODE_COUNT = 3,
    LEASE_S = 3,
    RECOVERY_PATIENCE_S = 90,
    MAX_LOST_S = 5,
};

static const float SCENE_SIDE_M = 12;
static const double BRIEF_S = 0.7;
/* By then the others have taken the players over, and have saved them. */
static const double PAST_LEASE_S = LEASE_S + 5;
/* For the saves that a fault held back to be written, before the next fault. */
static const double SETTLE_S = 1.5;

/* What can be broken, and later mended. */
enum part {
    KILL = 1,
    PAUSE = 2,
    POSTGRES_LINK = 4, /* the node's. What it sent meanwhile arrives late. */
    NATS_LINK = 8,
    POSTGRES = 16,
    NATS = 32,
};

static const struct fault {
    const char *description;
    unsigned parts;
    bool is_brief;
    enum step step; /* with none, it comes at any time, to any node */
} faults[] = {
    {"kill a node whose hand-offs are on their way to the database", KILL | POSTGRES_LINK, false,
     0},
    {"pause a node past its lease", PAUSE, false, 0},
    {"kill the new node as it takes a ticket", KILL, false, STEP_TICKET_SENT},
    {"restart PostgreSQL", POSTGRES, true, 0},
    {"restart NATS", NATS, true, 0},
    {"kill the old node after the commit, and lose its redirect", KILL, false, STEP_BYE_LOST},
    {"kill a node", KILL, false, 0},
    {"pause a node briefly", PAUSE, true, 0},
    {"pause a node whose hand-offs are on their way", PAUSE | POSTGRES_LINK, false, 0},
    {"pause the old node after the commit, and lose its redirect", PAUSE, false, STEP_BYE_LOST},
    {"kill the new node before the player comes", KILL, false, STEP_REDIRECTED},
    {"pause the new node before the player comes", PAUSE, false, STEP_REDIRECTED},
    {"pause the new node as it takes a ticket", PAUSE, false, STEP_TICKET_SENT},
    {"kill the new node as the player arrives", KILL, false, STEP_ARRIVED},
    {"pause the new node as the player arrives", PAUSE, false, STEP_ARRIVED},
    {"cut a node off from PostgreSQL briefly", POSTGRES_LINK, true, 0},
    {"cut a node off from PostgreSQL past its lease", POSTGRES_LINK, false, 0},
    {"cut a node off from NATS", NATS_LINK, false, 0},
    {"stop PostgreSQL past every lease", POSTGRES, false, 0},
    {"stop NATS for a while", NATS, false, 0},
};

/* Gold only grows, so a write that lowers it comes from a node that no longer has the player. */
static const char WATCH_FOR_STALE_WRITES[] =
    "CREATE TABLE stale_writes (player_id bigint);"
    "CREATE FUNCTION gold(properties text) RETURNS bigint LANGUAGE sql"
    "  RETURN coalesce((properties::json ->> 'gold')::bigint, 0);"
    "CREATE FUNCTION note_stale_write() RETURNS trigger LANGUAGE plpgsql AS"
    "  'BEGIN INSERT INTO stale_writes VALUES (OLD.id); RETURN NULL; END';"
    "CREATE TRIGGER watch AFTER UPDATE ON players FOR EACH ROW"
    "  WHEN (gold(NEW.properties) < gold(OLD.properties)) EXECUTE FUNCTION note_stale_write()";

struct trial {
    struct services services;
    struct nodes nodes;
    struct travellers *travellers;
    struct rng rng;
    struct failure failure;
};

static void command_services(struct trial *trial, const char *command)
{
    services_begin(&trial->services, command);
    while (services_are_busy(&trial->services))
        travellers_turn(trial->travellers);
}

static void signal_node(const struct node *node, int signal_number)
{
    if (node->server.pid)
        kill(node->server.pid, signal_number);
}

static void break_parts(struct trial *trial, struct node *node, const struct fault *fault)
{
    travellers_expect_fault(trial->travellers);
    node->to_postgres.is_cut = fault->parts & POSTGRES_LINK;
    node->to_nats.is_cut = fault->parts & NATS_LINK;
    if (node->to_postgres.is_cut && (fault->parts & (KILL | PAUSE)))
        travellers_play(trial->travellers, BRIEF_S);
    if (fault->step == STEP_TICKET_SENT)
        travellers_play(trial->travellers, rng_between(&trial->rng, 0, 0.25F));
    if (fault->parts & KILL)
        server_process_kill(&node->server);
    if (fault->parts & PAUSE)
        signal_node(node, SIGSTOP);
    if (fault->parts & POSTGRES)
        command_services(trial, "stop_postgres");
    if (fault->parts & NATS)
        command_services(trial, "stop_nats");
}

static void mend_parts(struct trial *trial, struct node *node, const struct fault *fault)
{
    node->to_postgres.is_cut = node->to_nats.is_cut = false;
    if (fault->parts & PAUSE)
        signal_node(node, SIGCONT);
    if (fault->parts & POSTGRES)
        command_services(trial, "start_postgres");
    if (fault->parts & NATS)
        command_services(trial, "start_nats");
}

static bool recover(struct trial *trial)
{
    uint64_t began_ns = monotonic_ns();
    do {
        if (ns_to_s(monotonic_ns() - began_ns) > RECOVERY_PATIENCE_S)
            return failed(&trial->failure, "not every player is playing after %d s",
                          RECOVERY_PATIENCE_S);
        travellers_play(trial->travellers, SETTLE_S);
    } while (!nodes_restart(&trial->nodes, &trial->failure) ||
             !travellers_have_all_earned(trial->travellers, began_ns));
    return true;
}

static bool run_fault(struct trial *trial, const struct fault *fault)
{
    travellers_play(trial->travellers, rng_between(&trial->rng, 0, 1));
    struct node *node = fault->step ? travellers_await_step(trial->travellers, fault->step)
                                    : &trial->nodes.at[rng_below(&trial->rng, NODE_COUNT)];
    if (!node)
        return failed(&trial->failure, "nobody is being handed off");
    break_parts(trial, node, fault);
    travellers_play(trial->travellers, fault->is_brief ? BRIEF_S : PAST_LEASE_S);
    mend_parts(trial, node, fault);
    return recover(trial);
}

static bool run_faults(struct trial *trial, uint32_t fault_count)
{
    if (!nodes_start(&trial->nodes, &trial->failure) ||
        isnan(services_run_sql(&trial->services, WATCH_FOR_STALE_WRITES, &trial->failure)) ||
        !recover(trial))
        return false;
    for (uint32_t i = 0; i < fault_count; i++) {
        const struct fault *fault = &faults[i % COUNT_OF(faults)];
        log_info("fault %u of %u: %s", i + 1, fault_count, fault->description);
        if (!run_fault(trial, fault))
            return false;
    }
    return true;
}

static bool judge(struct trial *trial)
{
    const struct travel_tally *tally = travellers_tally(trial->travellers);
    const struct services *services = &trial->services;
    double stale_count =
        services_run_sql(services, "SELECT count(*) FROM stale_writes", &trial->failure);
    double guild_count = services_run_sql(
        services, "SELECT count(*) FROM players WHERE guild = name", &trial->failure);

    bool passed = verdict(tally->handoff_count > 0 && !tally->lost_values && !tally->gained_values,
                          "%" PRIu64 " hand-offs and %" PRIu64 " logins after a loss: %" PRIu64
                          " lost gold that was committed, and %" PRIu64 " gained any",
                          tally->handoff_count, tally->reconnect_count, tally->lost_values,
                          tally->gained_values);
    passed &= verdict(!tally->twice_live,
                      "%" PRIu64 " of %" PRIu64 " probes found a player live on its old node too",
                      tally->twice_live, tally->probe_count);
    passed &= verdict(stale_count == 0, "%.0f writes put an older state over a newer", stale_count);
    passed &= verdict(tally->guild_count > 0 && guild_count >= (double)tally->guild_count,
                      "%" PRIu64 " guilds were acknowledged, and %.0f are stored",
                      tally->guild_count, guild_count);
    passed &= verdict(tally->most_lost_s <= MAX_LOST_S,
                      "a fault cost at most %.1f s of earlier play", tally->most_lost_s);
    passed &= verdict(!trial->nodes.crash_count && !tally->violations,
                      "%u nodes stopped for want of a lease and %u crashed; %" PRIu64
                      " violations of the protocol",
                      trial->nodes.lease_exit_count, trial->nodes.crash_count, tally->violations);
    return passed;
}

int check_cluster(int argc, char **argv)
{
    uint32_t fault_count = 100, player_count = 90;
    uint64_t seed = 1;
    bool is_verbose = false;
    const struct cli_option options[] = {
        {"faults", "N", "How many; there are 20 kinds", .count = &fault_count, .most = 1e6},
        {"players", "N", "Of whom a third stay in one scene", .count = &player_count, .least = 3,
         .most = 2000},
        {"seed", "N", "Of the moments and the victims", .seed = &seed},
        {"verbose", NULL, "Show the nodes' logs", .flag = &is_verbose},
    };
    cli_parse(
        &(struct cli_command){"fault_check cluster [options]",
                              "Breaks a cluster in every way, and sees what its players keep.",
                              options, COUNT_OF(options), 0, 0},
        argc, argv);

    static struct trial trial; /* the relays' threads use it until the program ends */
    const char *folder = cluster_world_write(SCENE_SIDE_M, true, &trial.failure);
    if (!folder || !services_start(&trial.services, &trial.failure)) {
        log_error("%s", trial.failure.text);
        return EXIT_RUN_FAILED;
    }
    char *logs = NULL;
    size_t log_bytes;
    FILE *log_stream = open_memstream(&logs, &log_bytes);
    trial.rng = rng_seeded(seed, 1);
    trial.nodes = (struct nodes){.services = &trial.services,
                                 .data_folder = folder,
                                 .count = NODE_COUNT,
                                 .lease_s = LEASE_S,
                                 .has_relays = true,
                                 .keeps_journals = true,
                                 .log_stream = is_verbose ? NULL : log_stream};
    trial.travellers =
        travellers_create(&(struct travellers_options){.nodes = &trial.nodes,
                                                       .count = player_count,
                                                       .settler_count = player_count / 3,
                                                       .scene_side_m = SCENE_SIDE_M,
                                                       .earn_interval_s = 0.2,
                                                       .patience_s = 2,
                                                       .seed = seed});
    bool has_run = run_faults(&trial, fault_count);
    if (!has_run)
        log_error("%s", trial.failure.text);
    bool passed = judge(&trial) && has_run;
    travellers_destroy(trial.travellers);
    if (!nodes_stop(&trial.nodes, &trial.failure))
        passed = verdict(false, "at the end, %s", trial.failure.text);
    services_stop(&trial.services);
    uint32_t replayed_count = nodes_replay_journals(&trial.nodes);
    passed &= verdict(replayed_count == trial.nodes.start_count, "%u of %u journals replayed alone",
                      replayed_count, trial.nodes.start_count);

    fclose(log_stream);
    if (!passed)
        fprintf(stderr, "The logs of the nodes that exited:\n%s", logs);
    free(logs);
    return passed ? EXIT_OK : EXIT_RUN_FAILED;
}
