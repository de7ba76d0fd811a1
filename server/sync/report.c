/* Sync's counters. */
#include <sync/sync.h>

#include "state.h"

enum {
    SAMPLED_PLAYERS = 100,
    STATE_SAMPLES = 5000, /* for each mean; a report runs between ticks, and must not delay one */
};

struct figure {
    const char *name; /* or the label, in a list of one name */
    const char *help;
    uint64_t value;
};

/* Of a counter that each worker keeps for itself. `in_first` points to the first worker's. */
static uint64_t total(const struct sync *sync, const uint64_t *in_first)
{
    ptrdiff_t offset = (const char *)in_first - (const char *)sync->workers[0];
    uint64_t sum = 0;
    for (size_t i = 0; i < arrlenu(sync->workers); i++)
        sum += *(const uint64_t *)((const char *)sync->workers[i] + offset);
    return sum;
}

#define TOTAL(field) total(sync, &sync->workers[0]->field)

/* Records are counted in bits. What rounding leaves over is framing, so the sum is exact. */
static void report_bytes(const struct sync *sync, struct counter **counters)
{
    uint64_t chat_bytes = 0;
    for (size_t label = LABEL_CHAT; label < LABEL_COUNT; label++)
        chat_bytes += TOTAL(messages.bytes_by_label[label]);
    const struct figure kinds[] = {
        {.name = "movement",
         .value = TOTAL(records.tally.movement_bits) / 8 + TOTAL(tally.full_state_bytes)},
        {.name = "presence", .value = TOTAL(records.tally.presence_bits) / 8},
        {.name = "combat",
         .value = TOTAL(messages.bytes_by_label[LABEL_COMBAT]) + TOTAL(tally.summary_bytes) +
                  TOTAL(records.tally.health_bits) / 8},
        {.name = "chat", .value = chat_bytes},
        {.name = "properties", .value = TOTAL(records.tally.value_bits) / 8},
        {.name = "own_state", .value = TOTAL(tally.own_state_bytes)},
    };
    const char *name = "sync_bytes_total", *help = "Bytes of frames built, by what they carry.";
    uint64_t framing_bytes = TOTAL(tally.frame_bytes);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        counter_add_labelled(counters, name, help, "kind", kinds[i].name, (double)kinds[i].value);
        framing_bytes -= kinds[i].value;
    }
    counter_add_labelled(counters, name, help, "kind", "framing", (double)framing_bytes);
}

static double property_bytes(const struct sync *sync, size_t index)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < arrlenu(sync->workers); i++)
        bits += sync->workers[i]->records.values.sent_bits[index];
    return (double)bits / 8;
}

static void report_values(const struct sync *sync, struct counter **counters)
{
    const struct content *content = sync->entities.content;
    for (size_t i = 0; i < content->property_count; i++)
        if (content->properties[i].audience != AUDIENCE_SERVER)
            counter_add_labelled(counters, "sync_property_bytes_total",
                                 "Bytes of each property's values, to all clients.", "property",
                                 content->properties[i].name, property_bytes(sync, i));
    counter_add(counters, "sync_status_bytes_total", "Bytes of statuses, to all clients.",
                property_bytes(sync, content->property_count));
}

static void report_calls(const struct sync *sync, struct counter **counters)
{
    const char *name = "sync_call_bytes_total", *help = "Bytes of each call, to all clients.";
    for (size_t i = 0; i < hash_map_count(sync->router.call_labels); i++)
        counter_add_labelled(counters, name, help, "name", sync->router.call_names[i],
                             (double)TOTAL(messages.bytes_by_label[LABEL_FIRST_CALL + i]));
    counter_add_labelled(counters, name, help, "name", OTHER_CALLS_NAME,
                         (double)TOTAL(messages.bytes_by_label[LABEL_OTHER_CALL]));
}

static void report_baselines(const struct sync *sync, struct counter **counters)
{
    static const char *const levels[TRACK_COUNT] = {"1", "2", "3"};
    for (size_t track = 0; track < TRACK_COUNT; track++)
        counter_add_labelled(counters, "sync_baselines_total",
                             "Baselines replaced, once for all who see the entity at that level.",
                             "level", levels[track],
                             (double)TOTAL(batches.correction_counts[track]));
}

static void add_figures(struct counter **counters, const struct figure *figures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        counter_add(counters, figures[i].name, figures[i].help, (double)figures[i].value);
}

static void report_totals(const struct sync *sync, struct counter **counters)
{
    size_t longest_wait_ticks = 0;
    for (size_t i = 0; i < arrlenu(sync->workers); i++)
        longest_wait_ticks = larger(longest_wait_ticks, sync->workers[i]->tally.longest_wait_ticks);
    const struct figure figures[] = {
        {"sync_frames_total", "Frames built.", TOTAL(tally.frame_count)},
        {"sync_spectator_bytes_total", "The part of sync_bytes_total that went to spectators.",
         TOTAL(tally.spectator_bytes)},
        {"sync_collapsed_messages_total",
         "Messages of other people's combat that a client got only as state.",
         TOTAL(messages.collapsed_count)},
        {"sync_skipped_chat_total", "Public chat and calls not queued for a client far behind.",
         TOTAL(messages.skipped_count)},
        {"sync_summed_messages_total",
         "Messages of a player's own combat that it got in a summary.", sync->summed_count},
        {"sync_refused_messages_total",
         "Messages from a player that a full queue kept from another, for which the sender was "
         "refused.",
         sync->refused_count},
        {"sync_dropped_messages_total", "Other messages for which a client's queue had no room.",
         sync->dropped_count + TOTAL(messages.dropped_count)},
        {"sync_deferred_enters_total", "Enters that had to wait for the budget.",
         TOTAL(tally.deferred_enters)},
        {"sync_deferred_corrections_total", "Other records that had to wait for the budget.",
         TOTAL(tally.deferred_corrections)},
        {"sync_longest_wait_ticks", "The longest that the budget has ever kept a record waiting.",
         longest_wait_ticks},
        {"sync_player_ticks_total", "sync_players, summed over ticks.", TOTAL(tally.player_ticks)},
        {"visible_pairs_total", "visible_pairs, summed over ticks.", TOTAL(tally.visible_pairs)},
        {"scene_pairs_total", "scene_pairs, summed over ticks.", TOTAL(tally.scene_pairs)},
    };
    add_figures(counters, figures, COUNT_OF(figures));
}

/* ---- What the clients add up to, now ---- */

static void report_clients(const struct sync *sync, struct counter **counters)
{
    size_t visible_pairs = 0, scene_pairs = 0, behind_count = 0;
    size_t queued_bytes = 0, deepest_queue_bytes = 0;
    for (size_t i = 0; i < arrlenu(sync->clients); i++) {
        const struct sync_client *client = sync->clients[i];
        behind_count += client->behind;
        queued_bytes += client->queue.bytes;
        deepest_queue_bytes = larger(deepest_queue_bytes, client->queue.bytes);
        if (!client->own_serial)
            continue;
        visible_pairs += client->replicas.seen_count - 1;
        scene_pairs += world_scene(sync->world, client->scene_index).entities.count;
    }
    const struct figure figures[] = {
        {"sync_clients_behind", "Clients for whom something waits.", behind_count},
        {"sync_queued_bytes", "Messages waiting, for all clients.", queued_bytes},
        {"sync_deepest_queue_bytes", "Messages waiting, for the client with the most.",
         deepest_queue_bytes},
        {"sync_players", "Clients that are players.",
         arrlenu(sync->clients) - sync->spectator_count},
        {"visible_pairs", "Other entities in view, summed over players.", visible_pairs},
        {"scene_pairs", "Entities in the same scene, summed over players.", scene_pairs},
    };
    add_figures(counters, figures, COUNT_OF(figures));
}

struct weighted_mean {
    double sum, weight;
};

static void add_state_sample(struct weighted_mean *mean, const struct world *world, uint32_t slot,
                             size_t weight)
{
    const struct entity_state *entity = slot == NO_SLOT ? NULL : world_entity(world, slot);
    if (!entity)
        return;
    mean->sum += (double)(full_state_bytes(entity) * weight);
    mean->weight += (double)weight;
}

/* An entity that stands has a shorter state, so the mean is taken over what players would be sent.
 * Each sample stands for `step` entities. */
static void report_state_sizes(const struct sync *sync, struct counter **counters)
{
    struct weighted_mean in_view = {0}, in_scene = {0};
    size_t count = arrlenu(sync->clients);
    for (size_t i = 0; i < count; i += count / SAMPLED_PLAYERS + 1) {
        const struct sync_client *client = sync->clients[i];
        if (!client->own_serial)
            continue;
        uint32_t samples = STATE_SAMPLES / (uint32_t)smaller(count, SAMPLED_PLAYERS);
        uint32_t step = client->replicas.count / samples + 1;
        for (uint32_t place = (uint32_t)i % step; place < client->replicas.count; place += step)
            add_state_sample(&in_view, sync->world, replica_set_slot(&client->replicas, place),
                             step);
        struct slot_list all = world_scene(sync->world, client->scene_index).entities;
        step = (uint32_t)all.count / samples + 1;
        for (size_t place = i % step; place < all.count; place += step)
            add_state_sample(&in_scene, sync->world, all.slots[place], step);
    }
    counter_add(counters, "sync_full_state_bytes",
                "What one entity in view costs one client each tick in the mode aoi.",
                in_view.weight > 0 ? in_view.sum / in_view.weight : 0);
    counter_add(counters, "sync_scene_state_bytes",
                "What one entity in the scene costs one client each tick in the mode broadcast.",
                in_scene.weight > 0 ? in_scene.sum / in_scene.weight : 0);
}

void sync_report(const struct sync *sync, struct counter **counters)
{
    report_bytes(sync, counters);
    report_values(sync, counters);
    report_calls(sync, counters);
    report_baselines(sync, counters);
    report_totals(sync, counters);
    report_clients(sync, counters);
    report_state_sizes(sync, counters);
}
