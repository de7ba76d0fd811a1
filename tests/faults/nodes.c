#include "nodes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <common/cli.h>
#include <common/memory.h>
#include <harness/control_link.h>

#include "rig.h"

static bool start_relays(const struct services *services, struct node *node,
                         struct failure *failure)
{
    struct address postgres = {.size = sizeof(struct sockaddr_un)}, nats;
    struct sockaddr_un *path = (struct sockaddr_un *)&postgres.storage;
    path->sun_family = AF_UNIX;
    snprintf(path->sun_path, sizeof path->sun_path, "%.90s/.s.PGSQL.5432",
             services->postgres_folder);
    char text[32];
    snprintf(text, sizeof text, "127.0.0.1:%u", services->nats_port);
    return address_parse(&nats, text, failure) && relay_start(&node->to_nats, &nats, failure) &&
           relay_start(&node->to_postgres, &postgres, failure);
}

static char *journal_path(const struct nodes *nodes, uint32_t start)
{
    return format_text("%s/%u.journal", nodes->data_folder, start);
}

static bool start_node(struct nodes *nodes, uint32_t number, struct failure *failure)
{
    struct node *node = &nodes->at[number];
    char name[16], lease[16], nats_url[32], scenes[8 * CLUSTER_SCENE_COUNT] = "";
    snprintf(name, sizeof name, "n%u", number);
    snprintf(lease, sizeof lease, "%u", nodes->lease_s);
    snprintf(nats_url, sizeof nats_url, "nats://127.0.0.1:%u",
             nodes->has_relays ? node->to_nats.port : nodes->services->nats_port);
    for (uint32_t scene = number; scene < CLUSTER_SCENE_COUNT; scene += nodes->count)
        snprintf(scenes + strlen(scenes), 8, "%ss%u", *scenes ? "," : "", scene);
    char *postgres_url = services_postgres_url(nodes->services, node->to_postgres.port);
    char *journal = journal_path(nodes, nodes->start_count);

    const struct server_launch launch = {
        .flags =
            (const char *const[]){"--data", nodes->data_folder, "--db", postgres_url, "--nats",
                                  nats_url, "--node", name, "--scenes", scenes, "--lease", lease,
                                  nodes->keeps_journals ? "--record" : NULL, journal, NULL},
        .shows_log = !nodes->log_stream,
        .failure_stream = nodes->log_stream,
    };
    bool has_started = server_process_start(&node->server, &launch, failure);
    nodes->start_count += has_started;
    free(journal);
    free(postgres_url);
    return has_started;
}

bool nodes_start(struct nodes *nodes, struct failure *failure)
{
    for (uint32_t i = 0; nodes->has_relays && i < nodes->count; i++)
        if (!start_relays(nodes->services, &nodes->at[i], failure))
            return false;
    return nodes_restart(nodes, failure);
}

void nodes_reap(struct nodes *nodes)
{
    for (uint32_t i = 0; i < nodes->count; i++) {
        struct server_process *server = &nodes->at[i].server;
        siginfo_t ending = {0};
        if (server->pid)
            waitid(P_PID, (id_t)server->pid, &ending, WEXITED | WNOHANG | WNOWAIT);
        if (!ending.si_pid)
            continue;
        server_process_stop(server, &(struct failure){0});
        nodes->lease_exit_count += server->exit_status == EXIT_RUN_FAILED;
        nodes->crash_count += server->exit_status != EXIT_RUN_FAILED;
    }
}

bool nodes_restart(struct nodes *nodes, struct failure *failure)
{
    nodes_reap(nodes);
    for (uint32_t i = 0; i < nodes->count; i++)
        if (!nodes->at[i].server.pid && !start_node(nodes, i, failure))
            return false;
    return true;
}

bool nodes_stop(struct nodes *nodes, struct failure *failure)
{
    bool are_clean = true;
    for (uint32_t i = 0; i < nodes->count; i++)
        are_clean &= server_process_stop(&nodes->at[i].server, failure);
    return are_clean;
}

uint32_t nodes_replay_journals(const struct nodes *nodes)
{
    uint32_t count = 0;
    for (uint32_t start = 0; start < nodes->start_count; start++) {
        char *journal = journal_path(nodes, start);
        count += journal_replays(nodes->data_folder, journal);
        free(journal);
    }
    return count;
}

struct node *nodes_find(struct nodes *nodes, const char *game_address)
{
    for (struct node *node = nodes->at; node < nodes->at + nodes->count; node++)
        if (node->server.pid && strcmp(node->server.game.text, game_address) == 0)
            return node;
    return NULL;
}

double nodes_sum_counter(const struct nodes *nodes, const char *name)
{
    double sum = 0;
    for (const struct node *node = nodes->at; node < nodes->at + nodes->count; node++) {
        if (!node->server.pid)
            continue;
        struct failure failure;
        struct control_link *link = control_link_open(&node->server.control, &failure);
        const Sl__Stats *stats = link ? control_link_stats(link, &failure) : NULL;
        sum += stats ? stats_counter(stats, name, NULL) : NAN;
        if (link)
            control_link_close(link);
    }
    return sum;
}
