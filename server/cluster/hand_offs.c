#include "hand_offs.h"

#include <inttypes.h>

#include <sodium.h>

#include <common/array.h>
#include <common/clock.h>
#include <world/view.h>

#include "members.h"
#include "moderation_relay.h"
#include "placement.h"

static const uint64_t SWEEP_INTERVAL_NS = 30 * NS_PER_S;

/* A player between this world and an instance. */
struct visitor {
    Sl__PlayerRecord *record;
    bool awaits_answer;
};

static size_t index_of(const struct cluster *cluster, const struct scene_plan *plan)
{
    return (size_t)(plan - cluster->content->scenes);
}

static const struct scene_plan *instanced_plan_of(const struct cluster *cluster,
                                                  const Sl__PlayerRecord *record)
{
    const struct scene_plan *plan = content_find_scene(cluster->content, record->scene);
    return plan && plan->is_instanced ? plan : NULL;
}

static bool is_travelling(const Sl__PlayerRecord *record)
{
    return record->carried && record->carried->is_travelling;
}

/* Of the scene where the world would put one who has no copy to go to. NULL while it has none. */
static const struct node *host_for(const struct cluster *cluster, const Sl__PlayerRecord *record)
{
    const struct content *content = cluster->content;
    const struct scene_plan *plan = content_find_scene(content, record->scene);
    if (!plan || plan->is_instanced)
        plan = record->way_back ? content_find_scene(content, record->way_back->scene) : NULL;
    size_t index = plan ? index_of(cluster, plan) : 0;

    /* Where the first scene is instanced, a login opens a copy on any node that may have one. */
    const struct node_view *view = cluster->view;
    if (!content->scenes[index].is_instanced)
        return node_view_find(view, view->host_ids[index]);
    return node_view_find(view, placement_may_open_instance(view, index, cluster->node_id)
                                    ? cluster->node_id
                                    : placement_choose(view, index));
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

/* ---- Into instances ---- */

static void ask_for_copy(struct cluster *cluster, struct visitor *visitor)
{
    const struct scene_plan *plan = instanced_plan_of(cluster, visitor->record);
    Sl__InstancePlace proposal = SL__INSTANCE_PLACE__INIT;
    proposal.player_id = visitor->record->player_id;
    proposal.scene = visitor->record->scene;
    proposal.node_id = placement_choose(cluster->view, index_of(cluster, plan));
    if (!proposal.node_id)
        return;
    /* So that a rush between two views is spread out. */
    node_view_find(cluster->view, proposal.node_id)->player_count++;
    Sl__ClusterRequest request = SL__CLUSTER_REQUEST__INIT;
    request.body_case = SL__CLUSTER_REQUEST__BODY_INSTANCE;
    request.instance = &proposal;
    event_log_request(cluster->event_log, &request);
    visitor->awaits_answer = true;
}

static void add_visitor(struct cluster *cluster, const Sl__PlayerRecord *record)
{
    uint8_t *packed = allocate_zeroed(1, sl__player_record__get_packed_size(record));
    size_t size = sl__player_record__pack(record, packed);
    struct visitor *visitor = allocate_zeroed(1, sizeof *visitor);
    visitor->record = sl__player_record__unpack(NULL, size, packed);
    free(packed);
    if (!visitor->record)
        abort_out_of_memory();
    hash_map_add(&cluster->visitors, KEY_OF(record->player_id), visitor);
    ask_for_copy(cluster, visitor);
}

static void free_visitor(void *visitor)
{
    sl__player_record__free_unpacked(((struct visitor *)visitor)->record, NULL);
    free(visitor);
}

void hand_off_to_instance(struct cluster *cluster, const Sl__InstancePlace *place)
{
    struct visitor *visitor = hash_map_find(cluster->visitors, KEY_OF(place->player_id));
    const struct node *host = node_view_find(cluster->view, place->node_id);
    visitor->awaits_answer = false;
    if (!host) {
        lease_look_again(cluster->lease);
        return;
    }
    visitor->record->carried->instance_node_id = host->id;
    struct redirect redirect = hand_to(cluster, visitor->record, host->id, host->address);
    sessions_redirect(cluster->parts.sessions, visitor->record->name, &redirect);
    free_visitor(hash_map_remove(&cluster->visitors, KEY_OF(place->player_id)));
}

static void report_open_instances(struct cluster *cluster)
{
    const struct world *world = cluster->parts.world;
    uint8_t *list = NULL;
    append_bytes(&list, "{0", 2);
    for (size_t i = cluster->content->scene_count; i < world_scene_limit(world); i++) {
        struct scene_view scene = world_scene(world, i);
        char item[16];
        int size =
            snprintf(item, sizeof item, ",%" PRId64,
                     scene.owner_party_id ? scene.owner_party_id : -(int64_t)scene.owner_player_id);
        append_bytes(&list, item, (size_t)size);
    }
    append_bytes(&list, "}", sizeof "}");
    Sl__InstanceOwners owners = SL__INSTANCE_OWNERS__INIT;
    owners.list = (char *)list;
    Sl__ClusterRequest request = SL__CLUSTER_REQUEST__INIT;
    request.body_case = SL__CLUSTER_REQUEST__BODY_OPEN_INSTANCES;
    request.open_instances = &owners;
    event_log_request(cluster->event_log, &request);
    arrfree(list);
}

void hand_offs_tend_instances(struct cluster *cluster)
{
    for (const struct hash_map *at = cluster->visitors; at; at = hash_map_next(at)) {
        struct visitor *visitor = hash_map_value(at);
        if (!visitor->awaits_answer)
            ask_for_copy(cluster, visitor);
    }
    if (monotonic_ns() < cluster->sweep_at_ns)
        return;
    cluster->sweep_at_ns = monotonic_ns() + SWEEP_INTERVAL_NS;
    report_open_instances(cluster);
}

void hand_offs_free(struct cluster *cluster)
{
    hash_map_clear(&cluster->visitors, free_visitor);
}

/* ---- From the world, and at a login ---- */

void hand_off_from_world(struct cluster *cluster, const Sl__PlayerRecord *record)
{
    struct redirect redirect = {0};
    record->carried->last_event_id = moderation_relay_note_departure(cluster, record->name);
    if (is_travelling(record) && instanced_plan_of(cluster, record)) {
        add_visitor(cluster, record);
    } else {
        /* While its scene has no host, it comes back to this node, and waits as a login does. */
        const struct node *host = host_for(cluster, record);
        redirect = host ? hand_to(cluster, record, host->id, host->address)
                        : hand_to(cluster, record, cluster->node_id, cluster->parts.address);
    }
    sessions_redirect(cluster->parts.sessions, record->name, &redirect);
    members_remove(cluster, record->player_id);
    cluster->hand_off_count++;
}

static bool has_copy_here(const struct cluster *cluster, Sl__PlayerRecord *record)
{
    const struct scene_plan *plan = instanced_plan_of(cluster, record);
    if (!plan)
        return false;
    if (!is_travelling(record))
        return world_instance_left_by(cluster->parts.world, record->player_id) == plan;
    /* If not, the node that it was sent to has died, and it goes back the way it came. */
    record->carried->is_travelling = record->carried->instance_node_id == cluster->node_id;
    return record->carried->is_travelling;
}

enum login_node hand_off_at_login(struct cluster *cluster, Sl__PlayerRecord *record,
                                  uint64_t arrived_ns, struct redirect *redirect)
{
    if (hash_map_find(cluster->visitors, KEY_OF(record->player_id)))
        return PLACE_NOT_YET;
    if (world_find_player(cluster->parts.world, record->player_id) ||
        has_copy_here(cluster, record))
        return PLACE_HERE;
    const struct node *host = host_for(cluster, record);
    if (host && host->id == cluster->node_id)
        return PLACE_HERE;

    /* The node that sent it here may know more than we do, so don't send it back on an old view. */
    if (cluster->view->read_at_ns < arrived_ns)
        lease_look_again(cluster->lease);
    if (!host || cluster->view->read_at_ns < arrived_ns)
        return PLACE_NOT_YET;
    *redirect = hand_to(cluster, record, host->id, host->address);
    return PLACE_ELSEWHERE;
}
