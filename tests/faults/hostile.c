/* Two servers run side by side with the same good bots, so both feel the same machine. One also has
 * players that never read, and connections that send garbage. In the other, those players read. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bots/audit.h>
#include <common/cli.h>
#include <common/clock.h>
#include <common/memory.h>
#include <proto/text.h>

#include "checks.h"
#include "intents.h"
#include "rig.h"

enum {
    TURN_MS = 100,
    TURNS_BETWEEN_WHISPERS = 6, /* just within the chat limit */
    TURNS_BETWEEN_RECONNECTS = 10,
    MAX_KIB_FOR_DEAF = 320, /* a full message queue, a frame and its input */
    MAX_KIB_FOR_GARBAGE = 16
};

static const double MAX_RATE_DIFFERENCE = 0.2; /* two fights never go quite the same way */
static const double MAX_TICK_RATE_DIFFERENCE = 0.05;

struct sizes {
    uint32_t good, deaf, garbage;
    double seconds;
};

struct result {
    struct swarm_tally tally;
    struct audit audit;
    double tick_hz, peak_mib, most_backlog_bytes, backed_up_ticks, too_slow_drops, garbage_drops;
};

struct extras {
    struct client **whisperers, **babblers;
    struct rng rng;
};

static struct client *log_in_numbered(struct rig *rig, const char *prefix, uint32_t number)
{
    struct client *client = rig_connect(rig, NULL);
    char *name = bot_name_create(prefix, number);
    client_log_in(client, name, "");
    free(name);
    return client;
}

/* Whispering to itself fills a client's socket sooner, with messages that may not be thinned. */
static void whisper_to_self(struct client *client, uint32_t number)
{
    char text[MAX_CHAT_BYTES + 1] = "", *name = bot_name_create("deaf", number);
    memset(text, 'z', MAX_CHAT_BYTES);
    say(client, SL__SCOPE__SCOPE_WHISPER, name, text);
    free(name);
}

static void drive_whisperers(struct rig *rig, struct extras *extras, uint32_t count, uint32_t turn,
                             bool are_deaf)
{
    for (uint32_t i = 0; i < count; i++) {
        if (turn == 0)
            extras->whisperers[i] = log_in_numbered(rig, "deaf", i);
        struct client *client = extras->whisperers[i];
        if (!are_deaf)
            client_read(client);
        else if (turn == 0)
            setsockopt(client_socket(client), SOL_SOCKET, SO_RCVBUF, &(int){4096}, sizeof(int));
        if ((turn + i) % TURNS_BETWEEN_WHISPERS == 0)
            whisper_to_self(client, i);
    }
}

/* Each logs in the first time, and afterwards keeps coming back with garbage alone. */
static void drive_babblers(struct rig *rig, struct extras *extras, uint32_t count, uint32_t turn)
{
    for (uint32_t i = 0; i < count; i++) {
        struct client **client = &extras->babblers[i];
        if (turn == 0) {
            *client = log_in_numbered(rig, "babbler", i);
        } else if ((turn + i) % TURNS_BETWEEN_RECONNECTS == 0 && !client_read(*client)) {
            client_destroy(*client);
            *client = rig_connect(rig, NULL);
        }
        send_garbage(*client, &extras->rng);
    }
}

static void destroy_clients(struct client **clients, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        client_destroy(clients[i]);
    free(clients);
}

static void read_counters(struct rig *rig, struct result *result)
{
    result->peak_mib = rig_memory_mib(rig, "VmHWM");
    result->backed_up_ticks = rig_counter(rig, "backed_up_ticks_total", NULL);
    result->too_slow_drops = rig_counter(rig, "disconnects_total", "too_slow");
    result->garbage_drops = rig_counter(rig, "disconnects_total", "malformed") +
                            rig_counter(rig, "disconnects_total", "frame_too_large");
}

static struct result run(struct sizes sizes, bool is_hostile)
{
    struct rig rig = {0};
    struct result result = {0};
    rig_start(&rig, NULL);
    struct swarm *swarm = rig_start_fighters(&rig, sizes.good);
    struct extras extras = {allocate_zeroed(sizes.deaf, sizeof(struct client *)),
                            allocate_zeroed(sizes.garbage, sizeof(struct client *)),
                            rng_seeded(1, 0)};

    double first_tick = rig_counter(&rig, "ticks_total", NULL), elapsed_s = 0;
    uint64_t began_ns = monotonic_ns();
    for (uint32_t turn = 0; elapsed_s < sizes.seconds; turn++) {
        drive_whisperers(&rig, &extras, sizes.deaf, turn, is_hostile);
        drive_babblers(&rig, &extras, is_hostile ? sizes.garbage : 0, turn);
        rig_require(&rig, swarm_run(swarm, TURN_MS, &rig.failure) &&
                              audit_some_bots(&result.audit, swarm, rig.link, &rig.failure));
        result.most_backlog_bytes =
            fmax(result.most_backlog_bytes, rig_counter(&rig, "backlog_bytes", NULL));
        elapsed_s = ns_to_s(monotonic_ns() - began_ns);
    }
    result.tick_hz = (rig_counter(&rig, "ticks_total", NULL) - first_tick) / elapsed_s;
    result.tally = swarm_tally(swarm);
    read_counters(&rig, &result);

    swarm_destroy(swarm);
    destroy_clients(extras.whisperers, sizes.deaf);
    destroy_clients(extras.babblers, sizes.garbage);
    rig_stop(&rig);
    return result;
}

static bool judge_rate(const char *what, double hostile, double calm, double max_difference)
{
    return verdict(calm > 0 && fabs(hostile / calm - 1) <= max_difference,
                   "%s: %.2f, and %.2f without bad clients", what, hostile, calm);
}

static bool judge_good_bots(struct sizes sizes, const struct result *hostile,
                            const struct result *calm)
{
    const struct swarm_tally *among = &hostile->tally, *alone = &calm->tally;
    bool passed =
        verdict(among->connected == sizes.good && !among->disconnects && !among->violations,
                "good bots: %u connected, %u disconnects, %" PRIu64 " violations", among->connected,
                among->disconnects, among->violations);
    passed &= verdict(hostile->audit.mirrors && !hostile->audit.faults,
                      "%" PRIu64 " faults in %" PRIu64 " mirrors audited against the truth",
                      hostile->audit.faults, hostile->audit.mirrors);
    passed &=
        judge_rate("ticks a second", hostile->tick_hz, calm->tick_hz, MAX_TICK_RATE_DIFFERENCE);
    passed &= judge_rate("casts a bot a second", (double)among->casts / among->client_s,
                         (double)alone->casts / alone->client_s, MAX_RATE_DIFFERENCE);
    passed &= judge_rate("bytes a bot a second", (double)among->received_bytes / among->client_s,
                         (double)alone->received_bytes / alone->client_s, MAX_RATE_DIFFERENCE);
    return passed;
}

static bool judge_bad_clients(struct sizes sizes, const struct result *hostile,
                              const struct result *calm)
{
    double bound_mib =
        (sizes.deaf * MAX_KIB_FOR_DEAF + sizes.garbage * MAX_KIB_FOR_GARBAGE) / 1024.0;
    bool passed = verdict(hostile->peak_mib - calm->peak_mib <= bound_mib,
                          "peak memory: %.1f MiB, and %.1f without (bound: %.1f more)",
                          hostile->peak_mib, calm->peak_mib, bound_mib);
    passed &= verdict(hostile->most_backlog_bytes > 0 && hostile->backed_up_ticks > 0,
                      "backlog: up to %.0f bytes in all, over %.0f client ticks",
                      hostile->most_backlog_bytes, hostile->backed_up_ticks);
    passed &= verdict(hostile->too_slow_drops == sizes.deaf && calm->too_slow_drops == 0,
                      "%.0f of %u that never read were dropped, and %.0f that read",
                      hostile->too_slow_drops, sizes.deaf, calm->too_slow_drops);
    passed &= verdict(hostile->garbage_drops >= sizes.garbage,
                      "%.0f connections were dropped for garbage", hostile->garbage_drops);
    return passed;
}

int check_hostile_clients(int argc, char **argv)
{
    struct sizes sizes = {.good = 500, .deaf = 50, .garbage = 50, .seconds = 100};
    const struct cli_option options[] = {
        {"good", "N", "Fighting bots", .count = &sizes.good, .least = 1, .most = 5000},
        {"deaf", "N", "Players that never read", .count = &sizes.deaf, .least = 1, .most = 1000},
        {"garbage", "N", "Connections that send garbage", .count = &sizes.garbage, .least = 1,
         .most = 1000},
        {"seconds", "S", "Long enough for sockets to fill and time out", .number = &sizes.seconds,
         .least = 1, .most = 1e5},
    };
    cli_parse(&(struct cli_command){"fault_check hostile [options]",
                                    "Sees whether bad clients harm good ones.", options,
                                    COUNT_OF(options), 0, 0},
              argc, argv);

    struct result *calm =
        mmap(NULL, sizeof *calm, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = calm == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        *calm = run(sizes, false);
        return EXIT_OK;
    }
    struct result hostile = run(sizes, true);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
        verdict(false, "the run without bad clients failed");
        return EXIT_RUN_FAILED;
    }
    bool passed = judge_good_bots(sizes, &hostile, calm);
    return judge_bad_clients(sizes, &hostile, calm) && passed ? EXIT_OK : EXIT_RUN_FAILED;
}
