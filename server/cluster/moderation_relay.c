#include "moderation_relay.h"

#include <common/array.h>
#include <common/clock.h>
#include <session/moderation.h>

/* Twice the life of a ticket. */
static const uint64_t KICK_MEMORY_NS = 120 * NS_PER_S;

/* One that found nobody here. */
struct missed_kick {
    char *folded_name, *note;
    int64_t event_id;
    uint64_t forget_at_ns;
    bool has_arrived;
};

struct unsaved_sanction {
    uint64_t serial;
    char *folded_name;
    Sl__ClusterEvent__Moderation order; /* which owns its texts */
};

static const char *note_or_null(const char *note)
{
    return *note ? note : NULL;
}

/* ---- Going out ---- */

static void share(struct cluster *cluster, const Sl__ClusterEvent__Moderation *order)
{
    /* A ban that is lifted concerns only logins, and they read the database. */
    if (order->action == SL__CLUSTER_EVENT__MODERATION__ACTION__BAN && !order->until_unix_s)
        return;
    Sl__ClusterEvent event = SL__CLUSTER_EVENT__INIT;
    event.body_case = SL__CLUSTER_EVENT__BODY_MODERATION;
    event.moderation = (Sl__ClusterEvent__Moderation *)order;
    event_log_share(cluster->event_log, &event);
}

static void free_sanction(struct unsaved_sanction *sanction)
{
    free(sanction->folded_name);
    free(sanction->order.name);
    free(sanction->order.note);
}

static void drop_superseded(struct cluster *cluster, const struct unsaved_sanction *later)
{
    for (size_t i = 0; i < arrlenu(cluster->unsaved_sanctions); i++) {
        struct unsaved_sanction *earlier = &cluster->unsaved_sanctions[i];
        if (earlier->order.action == later->order.action &&
            strcmp(earlier->folded_name, later->folded_name) == 0) {
            free_sanction(earlier);
            arrdel(cluster->unsaved_sanctions, i);
            return;
        }
    }
}

void moderation_relay_share(struct cluster *cluster, const Sl__ClusterEvent__Moderation *order,
                            uint64_t sanction_serial)
{
    share(cluster, order);
    if (!sanction_serial)
        return;
    struct unsaved_sanction sanction = {sanction_serial, name_fold(bytes_of_text(order->name)),
                                        *order};
    sanction.order.name = copy_text(order->name);
    sanction.order.note = copy_text(order->note);
    drop_superseded(cluster, &sanction);
    arrput(cluster->unsaved_sanctions, sanction);
}

static void repeat_sanctions_through(struct cluster *cluster, uint64_t serial)
{
    struct unsaved_sanction *sanctions = cluster->unsaved_sanctions;
    size_t count = 0;
    for (; count < arrlenu(sanctions) && sanctions[count].serial <= serial; count++) {
        share(cluster, &sanctions[count].order);
        free_sanction(&sanctions[count]);
    }
    if (count > 0)
        arrdeln(cluster->unsaved_sanctions, 0, count);
}

void moderation_relay_repeat_saved(struct cluster *cluster)
{
    if (arrlenu(cluster->unsaved_sanctions) > 0)
        repeat_sanctions_through(cluster, store_sanctions_saved_through(cluster->parts.store));
}

/* ---- Coming in ---- */

static void free_kick(void *value)
{
    struct missed_kick *kick = value;
    free(kick->folded_name);
    free(kick->note);
    free(kick);
}

static void forget_kick(struct cluster *cluster, const char *folded_name)
{
    struct missed_kick *kick = hash_map_remove(&cluster->missed_kicks, text_key(folded_name));
    if (kick)
        free_kick(kick);
}

static void apply_kick(struct cluster *cluster, const Sl__ClusterEvent__Moderation *order)
{
    struct missed_kick kick = {.folded_name = name_fold(bytes_of_text(order->name)),
                               .note = copy_text(order->note),
                               .event_id = cluster->last_event_id,
                               .forget_at_ns = monotonic_ns() + KICK_MEMORY_NS};
    forget_kick(cluster, kick.folded_name);
    hash_map_add(&cluster->missed_kicks, text_key(kick.folded_name),
                 copy_bytes(&kick, sizeof kick));
    if (moderation_kick(cluster->parts.sessions, order->name, note_or_null(order->note)))
        forget_kick(cluster, kick.folded_name);
}

void moderation_relay_apply(struct cluster *cluster, const Sl__ClusterEvent *event)
{
    const Sl__ClusterEvent__Moderation *order = event->moderation;
    struct sessions *sessions = cluster->parts.sessions;
    /* A node obeys its own kicks, since the player may be on its way there, and its own mutes, so
     * that after orders from two nodes all end on the one that was written last. */
    if (order->action == SL__CLUSTER_EVENT__MODERATION__ACTION__KICK)
        apply_kick(cluster, order);
    else if (order->action == SL__CLUSTER_EVENT__MODERATION__ACTION__MUTE)
        moderation_mute(sessions, order->name, order->until_unix_s);
    else if (event->done_by_node_id != cluster->node_id)
        moderation_ban(sessions, order->name, order->until_unix_s, note_or_null(order->note));
}

static struct missed_kick *find_kick(const struct cluster *cluster, const char *name)
{
    char *folded_name = name_fold(bytes_of_text(name));
    struct missed_kick *kick = hash_map_find(cluster->missed_kicks, text_key(folded_name));
    free(folded_name);
    return kick;
}

int64_t moderation_relay_note_departure(struct cluster *cluster, const char *name)
{
    struct missed_kick *kick = find_kick(cluster, name);
    if (!kick || !kick->has_arrived)
        return cluster->last_event_id;
    /* It leaves in the tick in which it came, so the kick is still owed. */
    kick->has_arrived = false;
    return kick->event_id - 1;
}

void moderation_relay_note_arrival(struct cluster *cluster, const Sl__PlayerRecord *record)
{
    struct missed_kick *kick = record->carried ? find_kick(cluster, record->name) : NULL;
    /* If the node that it left had read the kick, the player has logged in again since. */
    if (kick && kick->event_id > record->carried->last_event_id)
        kick->has_arrived = true;
}

void moderation_relay_tend(struct cluster *cluster)
{
    moderation_relay_repeat_saved(cluster);
    uint64_t now_ns = monotonic_ns();
    for (const struct hash_map *at = cluster->missed_kicks; at;) {
        struct missed_kick *kick = hash_map_value(at);
        at = hash_map_next(at);
        if (kick->has_arrived)
            moderation_kick(cluster->parts.sessions, kick->folded_name, note_or_null(kick->note));
        if (kick->has_arrived || now_ns >= kick->forget_at_ns)
            forget_kick(cluster, kick->folded_name);
    }
}

void moderation_relay_finish(struct cluster *cluster)
{
    repeat_sanctions_through(cluster, UINT64_MAX);
    arrfree(cluster->unsaved_sanctions);
    hash_map_clear(&cluster->missed_kicks, free_kick);
}
