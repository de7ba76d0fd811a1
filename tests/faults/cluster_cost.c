/* What a cluster costs: the same players and scenes on more and more nodes, on one machine. */
#include <stdlib.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/clock.h>
#include <common/figures.h>
#include <common/log.h>
#include <common/statistics.h>

#include "checks.h"
#include "travellers.h"

enum {
    LEASE_S = 10, /* the server's default */
    WARM_UP_S = 45,
    RECOVERY_PATIENCE_S = 60,
};

/* A player crosses a scene in about 20 s, and is handed off about twice a minute. */
static const float SCENE_SIDE_M = 100;
static const double MOST_STAY_S = 20;

struct totals {
    double time_s, node_cpu_s, service_cpu_s, bus_messages, statements, handoffs;
};

static struct totals read_totals(struct nodes *nodes, struct travellers *travellers)
{
    return (struct totals){
        .time_s = ns_to_s(monotonic_ns()),
        .node_cpu_s = nodes_sum_counter(nodes, "process_cpu_seconds_total"),
        .service_cpu_s = services_cpu_s(nodes->services),
        .bus_messages = nodes_sum_counter(nodes, "cluster_bus_messages_total") +
                        nodes_sum_counter(nodes, "cluster_bus_received_total"),
        .statements = nodes_sum_counter(nodes, "store_statements_total") +
                      nodes_sum_counter(nodes, "cluster_statements_total"),
        .handoffs = (double)travellers_tally(travellers)->handoff_count,
    };
}

/* From a kill -9 until every player has earned again. */
static double time_recovery(struct nodes *nodes, struct travellers *travellers)
{
    server_process_kill(&nodes->at[nodes->count - 1].server);
    uint64_t killed_ns = monotonic_ns();
    travellers_play(travellers, 0.5); /* frames that were on their way don't count */
    uint64_t since_ns = monotonic_ns();
    while (!travellers_have_all_earned(travellers, since_ns) &&
           ns_to_s(monotonic_ns() - killed_ns) < RECOVERY_PATIENCE_S)
        travellers_turn(travellers);
    return ns_to_s(monotonic_ns() - killed_ns);
}

static json_t *measure(struct nodes *nodes, struct travellers *travellers, uint32_t player_count,
                       double seconds, FILE *table)
{
    travellers_play(travellers, WARM_UP_S);
    struct travel_tally *tally = travellers_tally(travellers);
    arrclear(tally->handoff_ms);
    struct totals before = read_totals(nodes, travellers);
    travellers_play(travellers, seconds);
    struct totals now = read_totals(nodes, travellers);

    double player_s = (now.time_s - before.time_s) * player_count;
    double p50_ms = percentile(tally->handoff_ms, arrlenu(tally->handoff_ms), 50);
    double p99_ms = percentile(tally->handoff_ms, arrlenu(tally->handoff_ms), 99);
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"nodes", nodes->count},
        {"handoffs_per_player_s", (now.handoffs - before.handoffs) / player_s},
        {"handoff_ms_p50", p50_ms},
        {"handoff_ms_p99", p99_ms},
        {"node_cpu_us_per_player_s", 1e6 * (now.node_cpu_s - before.node_cpu_s) / player_s},
        {"service_cpu_us_per_player_s",
         1e6 * (now.service_cpu_s - before.service_cpu_s) / player_s},
        {"bus_messages_per_player_s", (now.bus_messages - before.bus_messages) / player_s},
        {"statements_per_player_s", (now.statements - before.statements) / player_s},
        {"recovery_s", time_recovery(nodes, travellers)},
    };
    json_t *row = json_object();
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        fprintf(table, "%s%-28s %8.4g\n", i ? "" : "\n", figures[i].key, figures[i].value);
        json_object_set_new(row, figures[i].key, json_real(figures[i].value));
    }
    fflush(table);
    return row;
}

/* Each run has services of its own, so that it starts from an empty database. */
static json_t *run_cluster(struct nodes nodes, uint32_t player_count, double seconds, FILE *table,
                           struct failure *failure)
{
    struct services services;
    if (!services_start(&services, failure))
        return NULL;
    nodes.services = &services;
    struct travellers *travellers =
        travellers_create(&(struct travellers_options){.nodes = &nodes,
                                                       .count = player_count,
                                                       .scene_side_m = SCENE_SIDE_M,
                                                       .most_stay_s = MOST_STAY_S,
                                                       .earn_interval_s = 1,
                                                       .patience_s = 2 * LEASE_S});
    json_t *row = nodes_start(&nodes, failure)
                      ? measure(&nodes, travellers, player_count, seconds, table)
                      : NULL;
    travellers_destroy(travellers);
    nodes_stop(&nodes, &(struct failure){0});
    services_stop(&services);
    return row;
}

int check_cluster_cost(int argc, char **argv)
{
    const char *node_list = "2,4,8", *json_path = NULL;
    uint32_t player_count = 1000;
    double seconds = 30, node_counts[MAX_NODES];
    const struct cli_option options[] = {
        {"nodes", "N,...", "A run for each", .text = &node_list},
        {"players", "N", "Over eight scenes", .count = &player_count, .least = 1, .most = 20000},
        {"seconds", "S", "Measured, after 45 s in which the players spread out", .number = &seconds,
         .least = 1, .most = 3600},
        {"json", "FILE", "Write the figures; - is standard output", .text = &json_path,
         .is_output = true},
    };
    cli_parse(&(struct cli_command){"fault_check cluster-cost [options]",
                                    "Measures hand-offs, recovery from kill -9, and the cost of "
                                    "each player.",
                                    options, COUNT_OF(options), 0, 0},
              argc, argv);
    size_t run_count = cli_parse_numbers("nodes", node_list, 2, MAX_NODES, node_counts, MAX_NODES);

    struct failure failure;
    struct nodes nodes = {.data_folder = cluster_world_write(SCENE_SIDE_M, false, &failure),
                          .lease_s = LEASE_S,
                          .log_stream = stderr};
    json_t *runs = json_array();
    bool has_run = nodes.data_folder;
    for (size_t i = 0; has_run && i < run_count; i++) {
        nodes.count = (uint32_t)node_counts[i];
        json_t *row =
            run_cluster(nodes, player_count, seconds, figures_table_stream(json_path), &failure);
        has_run = json_array_append_new(runs, row) == 0;
    }
    if (!has_run)
        log_error("%s", failure.text);
    bool is_written = figures_write_json(json_path, json_pack("{so}", "runs", runs));
    return has_run && is_written ? EXIT_OK : EXIT_RUN_FAILED;
}
