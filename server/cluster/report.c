/* What a node shows of itself and of the cluster. */
#include <cluster/cluster.h>

#include <strings.h>

#include <common/array.h>
#include <common/figures.h>

#include "placement.h"
#include "state.h"

bool cluster_is_healthy(struct cluster *cluster, struct failure *failure)
{
    struct event_log_status events = event_log_status(cluster->event_log);
    struct bus_status bus = bus_status(cluster->bus);
    return lease_is_healthy(cluster->lease, failure) &&
           (!events.is_failing || failed(failure, "%s", events.failure.text)) &&
           (bus.is_connected || failed(failure, "%s", bus.failure.text)) &&
           (!cluster->drain_began_ns || failed(failure, "this node is draining"));
}

/* For an instanced scene: a node with players in a copy of it, or else the next to open one. */
static const struct node *host_to_show(const struct cluster *cluster, size_t scene_index)
{
    const struct node_view *view = cluster->view;
    if (!cluster->content->scenes[scene_index].is_instanced)
        return node_view_find(view, view->host_ids[scene_index]);
    for (size_t i = 0; i < arrlenu(view->nodes); i++)
        if (view->nodes[i].occupied[scene_index])
            return &view->nodes[i];
    return node_view_find(view, placement_choose(view, scene_index));
}

static size_t count_unhosted(const struct cluster *cluster)
{
    size_t count = 0;
    for (size_t i = 0; i < cluster->view->scene_count; i++)
        count += !host_to_show(cluster, i);
    return count;
}

void cluster_report(struct cluster *cluster, struct counter **counters)
{
    struct event_log_status events = event_log_status(cluster->event_log);
    struct bus_status bus = bus_status(cluster->bus);
    const struct node_view *view = cluster->view;
    counter_add(counters, "cluster_nodes", "Nodes that hold a lease.",
                (double)arrlenu(view->nodes));
    counter_add(counters, "cluster_scenes", "Scenes that this node hosts.",
                (double)node_view_count_hosted(view, cluster->node_id));
    counter_add(counters, "cluster_unhosted_scenes", "Scenes that no node hosts.",
                (double)count_unhosted(cluster));
    counter_add(counters, "cluster_lease_healthy", "1 while this node's lease is being renewed.",
                lease_is_healthy(cluster->lease, &(struct failure){0}));
    counter_add(counters, "cluster_handoffs_total",
                "Players who left for another node or an instance.",
                (double)cluster->hand_off_count);
    counter_add(counters, "cluster_arrivals_total", "Players who came from another node's world.",
                (double)cluster->arrival_count);
    counter_add(counters, "cluster_queued_requests",
                "Changes to groups that wait for the database.", (double)events.waiting_count);
    counter_add(counters, "cluster_statements_total",
                "SQL statements for leases, groups and events.",
                (double)(events.statement_count + lease_statement_count(cluster->lease)));
    counter_add(counters, "cluster_bus_connected", "1 while NATS can be reached.",
                bus.is_connected);
    counter_add(counters, "cluster_bus_messages_total", "Messages sent to NATS.",
                (double)bus.sent_count);
    counter_add(counters, "cluster_bus_received_total", "Messages from NATS.",
                (double)bus.received_count);
    counter_add(counters, "cluster_bus_dropped_total", "Messages dropped because a queue was full.",
                (double)bus.dropped_count);
}

json_t *cluster_json(const struct cluster *cluster)
{
    const struct node_view *view = cluster->view;
    json_t *scenes = json_array(), *nodes = json_array();
    for (size_t i = 0; i < view->scene_count; i++) {
        const struct node *host = host_to_show(cluster, i);
        json_array_append_new(scenes,
                              json_pack("{ss so ss? ss?}", "name", cluster->content->scenes[i].name,
                                        "index", json_of_count(i), "node", host ? host->name : NULL,
                                        "web_address", host ? host->address.web : NULL));
    }
    for (size_t i = 0; i < arrlenu(view->nodes); i++) {
        const struct node *node = &view->nodes[i];
        json_array_append_new(
            nodes, json_pack("{ss ss ss so sb}", "name", node->name, "game_address",
                             node->address.game, "web_address", node->address.web, "players",
                             json_of_count(node->player_count), "draining", node->is_draining));
    }
    return json_pack("{ss so so}", "node", cluster->options.node_name, "scenes", scenes, "nodes",
                     nodes);
}

/* A browser leaves out the port that its scheme implies, and may say "localhost" for loopback. */
static bool is_origin_of(const char *origin, const char *address)
{
    const char *scheme_end = strstr(origin, "://");
    if (!scheme_end)
        return false;
    const char *host = scheme_end + strlen("://");
    bool is_localhost = strncasecmp(host, "localhost:", strlen("localhost:")) == 0;
    char *numeric = format_text("127.0.0.1%s", is_localhost ? host + strlen("localhost") : "");
    char *with_port = format_text("%s:%d", host, strncmp(origin, "https", 5) == 0 ? 443 : 80);
    bool matches = strcasecmp(host, address) == 0 || strcasecmp(with_port, address) == 0 ||
                   strcmp(numeric, address) == 0;
    free(numeric);
    free(with_port);
    return matches;
}

bool cluster_has_origin(const struct cluster *cluster, const char *origin)
{
    for (size_t i = 0; i < arrlenu(cluster->view->nodes); i++)
        if (is_origin_of(origin, cluster->view->nodes[i].address.web))
            return true;
    for (size_t i = 0; i < arrlenu(cluster->former_web_addresses); i++)
        if (is_origin_of(origin, cluster->former_web_addresses[i]))
            return true;
    return false;
}
