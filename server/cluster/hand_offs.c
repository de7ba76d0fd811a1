#include "hand_offs.h"

#include <sodium.h>

#include <world/view.h>

#include "relay.h"

static int64_t host_id_of(const struct cluster *cluster, const struct scene_plan *plan)
{
    return cluster->view->host_ids[plan - cluster->content->scenes];
}

/* As the world decides it. A copy of an instanced scene can be open only on that scene's host, and
 * a player who was in one is still that node's. */
static const struct scene_plan *destination_of(const struct cluster *cluster,
                                               const Sl__PlayerRecord *record)
{
    const struct content *content = cluster->content;
    const struct scene_plan *plan = content_find_scene(content, record->scene);
    bool is_travelling = record->carried && record->carried->is_travelling;
    if (plan &&
        (!plan->is_instanced || is_travelling || host_id_of(cluster, plan) == cluster->node_id))
        return plan;
    plan = record->way_back ? content_find_scene(content, record->way_back->scene) : NULL;
    return plan ? plan : content->scenes;
}

static struct redirect hand_to(struct cluster *cluster, const Sl__PlayerRecord *record,
                               int64_t node_id, struct node_address address)
{
    struct redirect redirect = {.address = address};
    randombytes_buf(redirect.secret, sizeof redirect.secret);
    redirect.serial = store_hand_off(cluster->parts.store, record, node_id,
                                     (struct bytes){redirect.secret, sizeof redirect.secret});
    return redirect;
}

void hand_off_from_world(struct cluster *cluster, const Sl__PlayerRecord *record)
{
    /* While its scene has no host, it comes back to this node, and waits here as a login does. */
    const struct node *host =
        node_view_find(cluster->view, host_id_of(cluster, destination_of(cluster, record)));
    struct redirect redirect =
        host ? hand_to(cluster, record, host->id, host->address)
             : hand_to(cluster, record, cluster->node_id, cluster->parts.address);
    sessions_redirect(cluster->parts.sessions, record->name, &redirect);
    relay_forget_player(cluster, record->player_id);
    cluster->hand_off_count++;
}

enum login_node hand_off_at_login(struct cluster *cluster, const Sl__PlayerRecord *record,
                                  uint64_t arrived_ns, struct redirect *redirect)
{
    int64_t host_id = host_id_of(cluster, destination_of(cluster, record));
    if (host_id == cluster->node_id || world_find_player(cluster->parts.world, record->player_id))
        return PLACE_HERE;

    /* The node that sent it here may know more than we do, so don't send it back on an old view. */
    const struct node *host = node_view_find(cluster->view, host_id);
    if (cluster->view->read_at_ns < arrived_ns)
        lease_look_again(cluster->lease);
    if (!host || cluster->view->read_at_ns < arrived_ns)
        return PLACE_NOT_YET;
    *redirect = hand_to(cluster, record, host->id, host->address);
    return PLACE_ELSEWHERE;
}
