/* Sync's counters. */
#include "state.h"

struct figure {
    const char *name; /* or the label, in a list of one name */
    const char *help;
    uint64_t value;
};

/* What the clients add up to, now. */
struct census {
    uint64_t visible_pairs, scene_pairs, behind_count;
    uint64_t queued_bytes, deepest_queue_bytes;
};

static struct census take_census(const struct sync *sync)
{
    struct census census = {0};
    for (size_t i = 0; i < arrlenu(sync->clients); i++) {
        const struct sync_client *client = sync->clients[i];
        uint64_t queued_bytes = arrlenu(client->mailbox.queue);
        census.behind_count += client->behind;
        census.queued_bytes += queued_bytes;
        if (queued_bytes > census.deepest_queue_bytes)
            census.deepest_queue_bytes = queued_bytes;
        if (is_spectator(client) || client->scene_index == NO_SCENE)
            continue;
        census.visible_pairs += client->roster.seen_count - 1;
        census.scene_pairs += world_scene(sync->world, client->scene_index).entities.count;
    }
    return census;
}

/* Records are counted in bits. What rounding leaves over is framing, so the sum is exact. */
static void report_bytes(const struct tally *tally, struct counter **counters)
{
    const struct figure kinds[] = {
        {.name = "movement", .value = tally->movement_bits / 8},
        {.name = "presence", .value = tally->presence_bits / 8},
        {.name = "combat", .value = tally->message_bytes[TOPIC_COMBAT] + tally->health_bits / 8},
        {.name = "chat", .value = tally->message_bytes[TOPIC_CHAT]},
    };
    const char *name = "sync_bytes_total", *help = "Bytes of frames built, by what they carry.";
    uint64_t framing_bytes = tally->frame_bytes;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        counter_add_labelled(counters, name, help, "kind", kinds[i].name, (double)kinds[i].value);
        framing_bytes -= kinds[i].value;
    }
    counter_add_labelled(counters, name, help, "kind", "framing", (double)framing_bytes);
}

static void report_baselines(const struct subjects *subjects, struct counter **counters)
{
    static const char *const levels[TRACK_COUNT] = {"1", "2", "3"};
    for (size_t track = 0; track < TRACK_COUNT; track++)
        counter_add_labelled(counters, "sync_baselines_total",
                             "Baselines replaced, once for all who see the entity at that level.",
                             "level", levels[track], (double)subjects->correction_counts[track]);
}

void sync_report(const struct sync *sync, struct counter **counters)
{
    const struct tally *tally = &sync->tally;
    struct census census = take_census(sync);
    const struct figure figures[] = {
        {"sync_frames_total", "Frames built.", tally->frame_count},
        {"sync_spectator_bytes_total", "The part of sync_bytes_total that went to spectators.",
         tally->spectator_bytes},
        {"sync_collapsed_messages_total",
         "Messages of other people's combat that a client got only as state.",
         sync->post.collapsed_count},
        {"sync_skipped_chat_total", "Public chat and calls not queued for a client far behind.",
         sync->post.skipped_count},
        {"sync_deferred_enters_total", "Enters that had to wait for the budget.",
         tally->deferred_enters},
        {"sync_deferred_corrections_total", "Other records that had to wait for the budget.",
         tally->deferred_corrections},
        {"sync_longest_wait_ticks", "The longest that the budget has ever kept a record waiting.",
         tally->longest_wait_ticks},
        {"sync_clients_behind", "Clients for whom something waits.", census.behind_count},
        {"sync_queued_bytes", "Messages waiting, for all clients.", census.queued_bytes},
        {"sync_deepest_queue_bytes", "Messages waiting, for the client with the most.",
         census.deepest_queue_bytes},
        {"sync_players", "Clients that are players.",
         arrlenu(sync->clients) - sync->spectator_count},
        {"visible_pairs", "Other entities in view, summed over players.", census.visible_pairs},
        {"scene_pairs", "Entities in the same scene, summed over players.", census.scene_pairs},
    };
    report_bytes(tally, counters);
    report_baselines(&sync->subjects, counters);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        counter_add(counters, figures[i].name, figures[i].help, (double)figures[i].value);
    counter_add(counters, "sync_full_state_bytes",
                "What one entity costs one client each tick in the modes broadcast and aoi.",
                full_states_mean_bytes(sync->world));
}
