/* A server that stands still for a while, as in a migration or a swap storm, and clients that go on
 * sending at legal rates. When it wakes, it reads all of that at once. */
#include <signal.h>
#include <unistd.h>

#include <common/cli.h>
#include <common/clock.h>
#include <common/memory.h>

#include "checks.h"
#include "intents.h"
#include "rig.h"

enum {
    CLIENT_COUNT = 10,
    TURN_US = 5000
};

static void talk(struct client *client)
{
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_TALK_TO_ID;
    client_send_intent(client, &intent);
}

static void steer(struct client *client)
{
    walk_toward(client, 90);
}

static void chat(struct client *client)
{
    say(client, SL__SCOPE__SCOPE_NEAR, "", "hello");
}

/* Every client does all of these. */
static const struct {
    void (*send)(struct client *);
    double per_s;
} habits[] = {{talk, 50}, {steer, 144}, {chat, 1.5}};

static void play(struct client *const *clients, double seconds)
{
    uint64_t began_ns = monotonic_ns();
    unsigned sent_counts[COUNT_OF(habits)] = {0};
    for (double elapsed_s = 0; elapsed_s < seconds; usleep(TURN_US)) {
        elapsed_s = ns_to_s(monotonic_ns() - began_ns);
        for (size_t k = 0; k < COUNT_OF(habits); k++)
            for (; sent_counts[k] < elapsed_s * habits[k].per_s; sent_counts[k]++)
                for (size_t i = 0; i < CLIENT_COUNT; i++)
                    habits[k].send(clients[i]);
        for (size_t i = 0; i < CLIENT_COUNT; i++) {
            client_flush(clients[i]);
            client_read(clients[i]);
        }
    }
}

static bool judge(struct rig *rig, struct client *const *clients)
{
    double sent_count = 0;
    for (size_t i = 0; i < CLIENT_COUNT; i++) {
        client_finish_sending(clients[i]);
        sent_count += (double)client_traffic(clients[i]).sent_messages;
    }
    while (rig_counter(rig, "received_messages_total", NULL) < sent_count &&
           rig_counter(rig, "disconnects_total", NULL) == 0)
        usleep(TURN_US);

    double dropped = rig_counter(rig, "disconnects_total", NULL);
    double refused = rig_counter(rig, "refused_intents_total", NULL);
    return verdict(dropped == 0 && refused == 0,
                   "%.0f messages: %.0f refused for their rate, and %.0f clients dropped",
                   sent_count, refused, dropped);
}

int check_pause(int argc, char **argv)
{
    double pause_s = 20;
    const struct cli_option options[] = {
        {"seconds", "S", "How long the server stands", .number = &pause_s, .least = 1, .most = 300},
    };
    cli_parse(&(struct cli_command){"fault_check pause [options]", "Looks for unfair disconnects.",
                                    options, COUNT_OF(options), 0, 0},
              argc, argv);

    struct rig rig = {0};
    rig_start(&rig, NULL);
    struct client *clients[CLIENT_COUNT];
    for (size_t i = 0; i < CLIENT_COUNT; i++) {
        char *name = format_text("p%zu", i);
        client_log_in(clients[i] = rig_connect(&rig, NULL), name, "");
        client_finish_sending(clients[i]);
        free(name);
    }
    while (rig_counter(&rig, "clients", NULL) < CLIENT_COUNT)
        usleep(TURN_US);

    play(clients, 0.5);
    kill(rig.server.pid, SIGSTOP);
    play(clients, pause_s);
    kill(rig.server.pid, SIGCONT);
    play(clients, 1);
    bool passed = judge(&rig, clients);

    for (size_t i = 0; i < CLIENT_COUNT; i++)
        client_destroy(clients[i]);
    rig_stop(&rig);
    return passed ? EXIT_OK : EXIT_RUN_FAILED;
}
