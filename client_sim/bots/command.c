#include <bots/command.h>

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include <bots/audit.h>
#include <bots/log_writer.h>
#include <bots/portal_map.h>
#include <bots/swarm.h>
#include <common/array.h>
#include <common/cli.h>
#include <common/clock.h>
#include <common/figures.h>
#include <common/log.h>
#include <proto/text.h>

#include "scatter.h"

enum {
    MAX_STRETCH_MS = 100 /* between looks at the clock and the signal */
};

struct request {
    struct swarm_options swarm;
    struct address *servers; /* growable */
    double seconds;
    bool quiet;
    const char *data_folder, *control, *scenes, *log_path, *log_scene, *json_path;
};

struct bots_run {
    const struct request *request;
    struct swarm *swarm;
    struct control_link *link; /* NULL without --control */
    struct log_writer *log;
    struct audit audit;
    uint64_t started_ns, shown_ns;
    struct swarm_tally shown, ramped_up;
};

static volatile sig_atomic_t is_interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    is_interrupted = true;
}

/* A second signal ends the program at once. */
static void end_gently_on_signals(void)
{
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void check_request(const struct request *request)
{
    char *longest_name = bot_name_create(request->swarm.name_prefix, request->swarm.count - 1);
    bool is_valid = name_is_valid(bytes_of_text(longest_name));
    free(longest_name);
    if (!is_valid)
        cli_reject("--name-prefix and a bot's number must make a printable name of at most %d "
                   "bytes, with no space in front",
                   MAX_NAME_BYTES);
    if (request->log_path && !request->control)
        cli_reject("--write-trace reads the server's truth, so it needs --control");
    if (request->scenes && !request->control)
        cli_reject("--scenes teleports the bots, so it needs --control");
    if (request->scenes && !text_is_printable(bytes_of_text(request->scenes)))
        cli_reject("--scenes needs printable names, in UTF-8");
    if (request->data_folder && !request->swarm.behaviour->travels)
        cli_reject("--data only tells --behaviour travel where the portals are");
    if (request->log_scene && !request->log_path)
        cli_reject("--trace-scene needs --write-trace");
    if (request->control)
        address_from_option("control", request->control);
}

static void read_servers(struct request *request, const char *list)
{
    char *copy = copy_text(list), *rest = copy;
    do {
        char *item = strsep(&rest, ",");
        arrput(request->servers, address_from_option("connect", item + strspn(item, " ")));
    } while (rest);
    free(copy);
    request->swarm.server = request->servers[0];
    request->swarm.other_servers = request->servers + 1;
    request->swarm.other_server_count = arrlenu(request->servers) - 1;
}

static struct request parse_request(int argc, char **argv)
{
    struct request request = {.swarm = {.count = 100,
                                        .logins_per_s = DEFAULT_LOGINS_PER_S,
                                        .name_prefix = "bot",
                                        .key_secret = "",
                                        .seed = 1,
                                        .asks_for_skills = true},
                              .seconds = 10};
    const char *server = "127.0.0.1:7777", *behaviour = "waypoint";
    const struct cli_option options[] = {
        {"connect", "HOST:PORT,...", "The server's game port, or those of a cluster's nodes",
         .text = &server},
        {"count", "N", "How many bots", .count = &request.swarm.count, .least = 1,
         .most = MAX_BOTS},
        {"seconds", "S", "How long they play once all have logged in; 0 is until Ctrl-C",
         .number = &request.seconds, .least = 0, .most = 1e9},
        {"behaviour", "B", BEHAVIOUR_NAMES, .text = &behaviour},
        {"name-prefix", "P", "Bots are named P1, P2...", .text = &request.swarm.name_prefix},
        {"key-secret", "TEXT", "Goes into each bot's key; set it if others can reach the server",
         .text = &request.swarm.key_secret},
        {"seed", "N", "Of their decisions", .seed = &request.swarm.seed},
        {"ramp", "N", "Logins a second", .count = &request.swarm.logins_per_s, .least = 1,
         .most = 1e6},
        {"reconnect", NULL, "Log in again after a loss, twice a second",
         .flag = &request.swarm.reconnects},
        {"data", "DIR",
         "The server's maps, where `travel` finds the portals (default: the demo world)",
         .text = &request.data_folder},
        NETWORK_CLI_OPTIONS(request.swarm.network),
        {"control", "HOST:PORT", "Audit mirrors and walls through the server's control channel",
         .text = &request.control},
        {"scenes", "NAME,...", "Share the bots out among these scenes; needs --control",
         .text = &request.scenes},
        {"write-trace", "FILE", "Write the run's movement log; needs --control",
         .text = &request.log_path, .is_output = true},
        {"trace-scene", "NAME", "The scene for that log (default: the first with a player in it)",
         .text = &request.log_scene},
        {"quiet", NULL, "Leave out the live figures", .flag = &request.quiet},
        {"json", "FILE", "Write the figures; - is standard output", .text = &request.json_path,
         .is_output = true},
    };
    cli_parse(&(struct cli_command){.usage = "client_sim bots [options]",
                                    .summary = "Plays against a running scene_server. Exits 1 if "
                                               "a bot is rejected or dropped,\nor finds a "
                                               "violation of the protocol.",
                                    .options = options,
                                    .option_count = COUNT_OF(options)},
              argc, argv);
    read_servers(&request, server);
    request.swarm.behaviour = behaviour_from_option(behaviour);
    check_request(&request);
    return request;
}

static void show_live_figures(struct bots_run *run, uint64_t now_ns)
{
    struct swarm_tally now = swarm_tally(run->swarm), then = run->shown;
    double client_s = now.client_s - then.client_s;
    if (!run->request->quiet && now.connected)
        fprintf(stderr,
                "%4.0f s %6u bots %6.1f in view %7.0f B/s payload %7.0f B/s wire %5" PRIu64
                " casts %3" PRIu64 " violations\n",
                ns_to_s(now_ns - run->started_ns), now.playing, swarm_mean_visible(&now),
                per_client_s(now.received_bytes - then.received_bytes, client_s),
                per_client_s(now.received_wire_bytes - then.received_wire_bytes, client_s),
                now.casts - then.casts, now.violations + run->audit.faults);
    run->shown = now;
    run->shown_ns += (now_ns - run->shown_ns) / NS_PER_S * NS_PER_S;
}

static bool inspect(struct bots_run *run, struct failure *failure)
{
    const Sl__Truth *truth =
        control_link_truth(run->link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, failure);
    if (!truth)
        return false;
    audit_ground(&run->audit, truth);
    if (run->log)
        log_writer_add(run->log, truth);
    /* A log would miss ticks while an audit waits for a simulated network. */
    if (run->log && !network_is_perfect(run->request->swarm.network))
        return true;
    return audit_some_bots(&run->audit, run->swarm, run->link, failure);
}

/* An inspection looks at every tick; for a log, which should miss none, it looks twice. */
static uint32_t stretch_ms(const struct bots_run *run)
{
    uint32_t looks_per_s = swarm_tick_hz(run->swarm) * (run->log ? 2 : 1);
    return run->link && looks_per_s * MAX_STRETCH_MS > 1000 ? 1000 / looks_per_s : MAX_STRETCH_MS;
}

static bool play_a_stretch(struct bots_run *run, struct failure *failure)
{
    if (!swarm_run(run->swarm, stretch_ms(run), failure))
        return false;
    uint64_t now_ns = monotonic_ns();
    if (now_ns - run->shown_ns >= NS_PER_S)
        show_live_figures(run, now_ns);
    return true;
}

static bool play(struct bots_run *run, struct failure *failure)
{
    run->started_ns = run->shown_ns = monotonic_ns();
    while (!is_interrupted && !swarm_has_ramped_up(run->swarm))
        if (!play_a_stretch(run, failure))
            return false;
    if (run->request->scenes && !scatter_bots(run->swarm, run->link, run->request->scenes, failure))
        return false;
    if (!is_interrupted)
        run->ramped_up = swarm_tally(run->swarm);

    double seconds = run->request->seconds;
    uint64_t from_ns = monotonic_ns();
    while (!is_interrupted && swarm_tally(run->swarm).ended < run->request->swarm.count &&
           (seconds == 0 || ns_to_s(monotonic_ns() - from_ns) < seconds))
        if ((run->link && !inspect(run, failure)) || !play_a_stretch(run, failure))
            return false;
    return true;
}

/* Returns whether all went well. */
static bool report(const struct bots_run *run)
{
    struct swarm_tally end = swarm_tally(run->swarm), start = run->ramped_up;
    double client_s = end.client_s - start.client_s;
    double payload = per_client_s(end.received_bytes - start.received_bytes, client_s);
    double wire = per_client_s(end.received_wire_bytes - start.received_wire_bytes, client_s);
    double sent = per_client_s(end.sent_bytes - start.sent_bytes, client_s);
    uint64_t violations = end.violations + run->audit.faults;
    uint32_t requested = run->request->swarm.count;

    FILE *table = figures_table_stream(run->request->json_path);
    fprintf(table,
            "%u requested, %u connected, %u rejected, %u disconnects, %" PRIu64
            " violations, %" PRIu64 " casts\n",
            requested, end.connected, end.rejected, end.disconnects, violations, end.casts);
    fprintf(table, "Each client, a second: %.0f B payload down (%.0f B on the wire), %.0f B up\n",
            payload, wire, sent);
    double mispredicted_share = end.acks ? (double)end.mispredictions / (double)end.acks : 0;
    double rtt_ms = end.timed_count ? end.rtt_sum_ms / end.timed_count : 0;
    uint32_t connected_at_end = end.playing + end.arriving;
    double handoff_ms_p99 = swarm_handoff_ms_p99(run->swarm);
    if (end.handoffs)
        fprintf(table, "%" PRIu64 " hand-offs between nodes, 99%% of them within %.0f ms\n",
                end.handoffs, handoff_ms_p99);
    if (end.reconnects || run->request->swarm.reconnects)
        fprintf(table, "%u reconnects, and %u connected at the end\n", end.reconnects,
                connected_at_end);
    if (end.timed_count)
        fprintf(table, "A round trip took %.1f ms\n", rtt_ms);
    if (run->request->swarm.behaviour->predicts)
        fprintf(table, "%.2f%% of %" PRIu64 " acknowledgements were mispredicted\n",
                100 * mispredicted_share, end.acks);
    if (run->link)
        fprintf(table,
                "%" PRIu64 " mirrors audited against the server's truth, and %" PRIu64
                " skipped as behind\n",
                run->audit.mirrors, run->audit.excused);

    const struct figure figures[] = {
        {"requested", json_integer(requested)},
        {"connected", json_integer(end.connected)},
        {"rejected", json_integer(end.rejected)},
        {"disconnects", json_integer(end.disconnects)},
        {"violations", json_of_count(violations)},
        {"casts", json_of_count(end.casts)},
        {"payload_bytes_per_client_s", json_real(payload)},
        {"wire_bytes_per_client_s", json_real(wire)},
        {"up_payload_bytes_per_client_s", json_real(sent)},
        {"handoffs", json_of_count(end.handoffs)},
        {"handoff_ms_p99", end.handoffs ? json_real(handoff_ms_p99) : json_null()},
        {"reconnects", json_integer(end.reconnects)},
        {"connected_at_end", json_integer(connected_at_end)},
        {"acks", json_of_count(end.acks)},
        {"mispredicted_share", end.acks ? json_real(mispredicted_share) : json_null()},
        {"rtt_ms", end.timed_count ? json_real(rtt_ms) : json_null()},
        {"audits", json_of_count(run->audit.mirrors)},
        {"audits_skipped", json_of_count(run->audit.excused)},
    };
    bool lost_any =
        run->request->swarm.reconnects ? connected_at_end < end.connected : end.disconnects > 0;
    return figures_write_json(run->request->json_path,
                              figures_add(json_object(), figures, COUNT_OF(figures))) &&
           !end.rejected && !lost_any && !violations;
}

static bool set_up(struct bots_run *run, struct failure *failure)
{
    const struct request *request = run->request;
    run->swarm = swarm_create(&request->swarm, failure);
    if (!run->swarm || !request->control)
        return run->swarm != NULL;
    struct address control = address_from_option("control", request->control);
    run->link = control_link_open(&control, failure);
    if (!run->link || !request->log_path)
        return run->link != NULL;
    run->log = log_writer_open(request->log_path, request->log_scene, failure);
    return run->log != NULL;
}

static bool run_bots(const struct request *request)
{
    end_gently_on_signals();

    struct bots_run run = {.request = request};
    struct failure failure, log_failure;
    bool played = set_up(&run, &failure) && play(&run, &failure);
    bool logged = log_writer_close(run.log, &log_failure);
    if (!played || !logged)
        log_error("%s", played ? log_failure.text : failure.text);
    bool has_figures = played || run.ramped_up.connected;
    bool passed = has_figures && report(&run) && played && logged;
    control_link_close(run.link);
    swarm_destroy(run.swarm);
    return passed;
}

int bots_command(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    bool travels = request.swarm.behaviour->travels;
    struct scene_portals *portals = travels ? portal_map_load(request.data_folder) : NULL;
    request.swarm.scene_portals = portals;
    request.swarm.scene_count = arrlenu(portals);
    int status = EXIT_BAD_INPUT;
    if ((portals || !travels) && figures_can_write(request.json_path) &&
        figures_can_write(request.log_path))
        status = run_bots(&request) ? EXIT_OK : EXIT_RUN_FAILED;
    portal_map_free(portals);
    arrfree(request.servers);
    return status;
}
