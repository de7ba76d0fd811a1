#include <cluster/cluster.h>

#include <inttypes.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <store/postgres.h>
#include <world/view.h>

#include "hand_offs.h"
#include "members.h"
#include "moderation_relay.h"
#include "relay.h"

/* A drained node stays until the others have noticed, and then this long, to send on those who were
 * already on their way to it. */
static const uint64_t DRAIN_LINGER_NS = NS_PER_S;

enum {
    MAX_EVENT_BYTES = 64 << 20, /* a reload carries every script */
    MAX_FORMER_NODES = 256,
};

/* ---- Opening and closing ---- */

static bool check_preferences(const struct content *content, const char *list,
                              struct failure *failure)
{
    char *copy = copy_text(list), *rest = copy;
    bool are_known = true;
    for (const char *name; are_known && (name = strsep(&rest, ","));)
        are_known = content_find_scene(content, name) ||
                    failed(failure, "--scenes names \"%s\", which is not in scenes.csv", name);
    free(copy);
    return are_known;
}

struct cluster *cluster_open(const struct cluster_options *options, const struct content *content,
                             struct failure *failure)
{
    if (options->preferred_scenes &&
        !check_preferences(content, options->preferred_scenes, failure))
        return NULL;
    struct sql *sql = postgres_open_as_node(options->postgres_url, 0, failure);
    if (!sql)
        return NULL;
    struct cluster cluster = {
        .options = *options,
        .content = content,
        .node_id = sql->node_id,
        .first_connection = sql,
        .view = node_view_create(content->scene_count),
        .occupied_scenes = allocate_zeroed(content->scene_count, 1),
        .arena.max_bytes = MAX_EVENT_BYTES,
        .scripts_hash = relay_hash_scripts(content->scripts, content->script_count),
    };
    return copy_bytes(&cluster, sizeof cluster);
}

int64_t cluster_node_id(const struct cluster *cluster)
{
    return cluster->node_id;
}

static bool take_command(void *cluster, const Sl__Command *command)
{
    return relay_take_command(cluster, command);
}

static enum login_node place_login(void *cluster, Sl__PlayerRecord *record, uint64_t arrived_ns,
                                   struct redirect *redirect)
{
    return hand_off_at_login(cluster, record, arrived_ns, redirect);
}

struct session_hooks cluster_session_hooks(struct cluster *cluster)
{
    return (struct session_hooks){cluster, take_command, place_login};
}

/* Named after the database, so that two clusters can share a NATS server. */
static char *read_subject(struct sql *sql, struct failure *failure)
{
    static const struct sql_statement ID = {.text = "SELECT cluster_id FROM sightline"};
    int64_t id = sql_ask_integer(sql, ID);
    return sql_finish(sql, failure) ? format_text("sightline.%" PRId64, id) : NULL;
}

static bool start_threads(struct cluster *cluster, const char *subject, struct failure *failure)
{
    const struct cluster_options *options = &cluster->options;
    /* Before the scripts are compared, so that no reload can slip between the two. */
    struct sql *sql = postgres_open_as_node(options->postgres_url, cluster->node_id, failure);
    const Sl__Guilds *guilds = store_guilds(cluster->parts.store);
    cluster->event_log =
        sql ? event_log_start(sql, guilds, &cluster->last_event_id, failure) : NULL;
    if (!cluster->event_log)
        return false;
    const struct node_entry entry = {
        .name = options->node_name,
        .preferred_scenes = options->preferred_scenes ? options->preferred_scenes : "",
        .address = cluster->parts.address,
        .tables_hash = cluster->content->tables_fingerprint,
        .scripts_hash = cluster->scripts_hash,
        .lease_s = options->lease_s,
    };
    cluster->lease = lease_start(cluster->first_connection, cluster->content, &entry, failure);
    cluster->first_connection = NULL;
    if (cluster->lease)
        cluster->bus = bus_open(options->nats_url, subject);
    return cluster->lease;
}

bool cluster_join(struct cluster *cluster, const struct cluster_parts *parts,
                  struct failure *failure)
{
    cluster->parts = *parts;
    char *subject = read_subject(cluster->first_connection, failure);
    bool has_joined = subject && start_threads(cluster, subject, failure);
    free(subject);
    return has_joined || failed(failure, "cannot join the cluster: %s", failure->text);
}

void cluster_close(struct cluster *cluster)
{
    moderation_relay_finish(cluster);
    if (cluster->event_log)
        event_log_stop(cluster->event_log);
    if (cluster->lease)
        lease_stop(cluster->lease);
    if (cluster->bus)
        bus_close(cluster->bus);
    if (cluster->first_connection)
        sql_close(cluster->first_connection);
    for (size_t i = 0; i < arrlenu(cluster->former_web_addresses); i++)
        free(cluster->former_web_addresses[i]);
    arrfree(cluster->former_web_addresses);
    members_free(cluster);
    hand_offs_free(cluster);
    free(cluster->occupied_scenes);
    node_view_free(cluster->view);
    arena_free(&cluster->arena);
    free(cluster);
}

/* ---- Each tick ---- */

static bool has_successor(const struct cluster *cluster)
{
    for (size_t i = 0; i < arrlenu(cluster->view->nodes); i++)
        if (cluster->view->nodes[i].id != cluster->node_id && !cluster->view->nodes[i].is_draining)
            return true;
    return false;
}

static bool has_drained(struct cluster *cluster)
{
    uint64_t now_ns = monotonic_ns();
    if (node_view_count_hosted(cluster->view, cluster->node_id) > 0 ||
        sessions_count_players(cluster->parts.sessions) > 0 || cluster->visitors ||
        !cluster->drained_since_ns)
        cluster->drained_since_ns = now_ns;
    /* A node that has just started may need a whole lease before it takes other scenes. */
    uint64_t limit_ns = (cluster->options.lease_s + 10) * NS_PER_S;
    uint64_t linger_ns = lease_round_ns(cluster->options.lease_s) + DRAIN_LINGER_NS;
    return now_ns - cluster->drained_since_ns >= linger_ns || !has_successor(cluster) ||
           now_ns - cluster->drain_began_ns >= limit_ns;
}

enum node_status cluster_status(struct cluster *cluster)
{
    struct failure failure;
    if (!lease_holds(cluster->lease, &failure)) {
        log_error("this node has lost its lease, and stops: %s", failure.text);
        return NODE_LOST_LEASE;
    }
    return cluster->drain_began_ns && has_drained(cluster) ? NODE_DRAINED : NODE_SERVING;
}

static void queue_hosting(const struct cluster *cluster)
{
    Sl__Hosting hosting = SL__HOSTING__INIT;
    for (uint32_t i = 0; i < cluster->view->scene_count; i++)
        if (cluster->content->scenes[i].is_instanced
                ? cluster->drain_began_ns != 0
                : cluster->view->host_ids[i] != cluster->node_id)
            arrput(hosting.elsewhere, i);
    hosting.n_elsewhere = arrlenu(hosting.elsewhere);
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_HOSTING;
    command.hosting = &hosting;
    queue_command(cluster, &command);
    arrfree(hosting.elsewhere);
}

/* A page outlives the node that served it, and must still be let in. */
static void remember_leavers(struct cluster *cluster, const struct node_view *view)
{
    for (size_t i = 0; i < arrlenu(cluster->view->nodes); i++) {
        const struct node *node = &cluster->view->nodes[i];
        if (node_view_find(view, node->id))
            continue;
        arrput(cluster->former_web_addresses, copy_text(node->address.web));
        if (arrlenu(cluster->former_web_addresses) > MAX_FORMER_NODES) {
            free(cluster->former_web_addresses[0]);
            arrdel(cluster->former_web_addresses, 0);
        }
    }
}

static void adopt_view(struct cluster *cluster, struct node_view *view)
{
    remember_leavers(cluster, view);
    for (size_t i = 0; i < view->scene_count; i++) {
        bool is_ours = view->host_ids[i] == cluster->node_id;
        if (is_ours == (cluster->view->host_ids[i] == cluster->node_id))
            continue;
        log_info("this node %s the scene %s", is_ours ? "now hosts" : "no longer hosts",
                 cluster->content->scenes[i].name);
        cluster->world_knows_view = false;
    }
    if (view->is_our_doing)
        relay_send_hint(cluster, false, true);
    node_view_free(cluster->view);
    cluster->view = view;
}

static void report_to_lease(const struct cluster *cluster)
{
    const struct world *world = cluster->parts.world;
    memset(cluster->occupied_scenes, 0, cluster->content->scene_count);
    for (size_t i = 0; i < world_scene_limit(world); i++) {
        struct scene_view scene = world_scene(world, i);
        cluster->occupied_scenes[scene.plan_index] |= scene.player_count > 0;
    }
    lease_set_report(cluster->lease,
                     (struct node_report){(uint32_t)hash_map_count(cluster->members),
                                          cluster->occupied_scenes, cluster->drain_began_ns != 0,
                                          cluster->scripts_hash});
}

void cluster_gather_commands(struct cluster *cluster)
{
    struct node_view *view = lease_take_view(cluster->lease);
    if (view)
        adopt_view(cluster, view);
    if (!cluster->world_knows_view)
        queue_hosting(cluster);
    cluster->world_knows_view = true;
    relay_gather_commands(cluster);
    moderation_relay_tend(cluster);
    hand_offs_tend_instances(cluster);
    report_to_lease(cluster);
}

void cluster_end_tick(struct cluster *cluster, const Sl__Save *save)
{
    for (size_t i = 0; save && i < save->n_players; i++)
        if (save->players[i]->carried)
            hand_off_from_world(cluster, save->players[i]);
    bus_flush(cluster->bus);
}

/* ---- For an operator ---- */

void cluster_share_order(struct cluster *cluster, const Sl__Order *order)
{
    relay_share_order(cluster, order);
}

void cluster_share_moderation(struct cluster *cluster, const Sl__ClusterEvent__Moderation *order,
                              uint64_t sanction_serial)
{
    moderation_relay_share(cluster, order, sanction_serial);
}

void cluster_repeat_saved_sanctions(struct cluster *cluster)
{
    moderation_relay_repeat_saved(cluster);
}

void cluster_drain(struct cluster *cluster)
{
    if (!cluster->drain_began_ns)
        cluster->drain_began_ns = monotonic_ns();
    cluster->world_knows_view = false;
    report_to_lease(cluster);
    lease_look_again(cluster->lease);
}
