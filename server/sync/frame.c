#include "frame.h"

#include <endian.h>

#include "admission.h"
#include "fields.h"
#include "own_fields.h"
#include "record_packing.h"
#include "viewpoint.h"

enum {
    /* The most that the length, the tick, `behind` and the head of `changes` take. */
    ENVELOPE_BYTES = 4 + (1 + MAX_VARINT_BYTES) + 2 + (1 + 4),
    DIGEST_BYTES = 1 + sizeof(uint32_t),

    CROWD_RECORDS = 256,
    LEAST_LISTED_RECORDS = 64,
    USUAL_RECORD_BYTES = 16,
    STATE_SHARE_DIVISOR = 4, /* under pressure, messages leave this part of the room to state */
    KEPT_ADDRESSED_COUNT = 256,
};

/* A frame in the making. */
struct draft {
    struct worker *worker;
    struct sync_client *client;
    size_t start;       /* of its body, in the worker's frames */
    size_t fixed_bytes; /* of all that is neither a record nor a message */
    bool has_digest, is_heartbeat;
};

/* ---- What goes in ---- */

static void take_queued(const struct draft *draft, size_t room_bytes)
{
    struct worker *worker = draft->worker;
    if (draft->client->queue.bytes)
        message_queue_take(&draft->client->queue, room_bytes, &worker->frames,
                           worker->messages.bytes_by_label);
}

static size_t all_message_bytes(const struct draft *draft)
{
    const struct message_picker *messages = &draft->worker->messages;
    return draft->client->queue.bytes + messages->picked_bytes + messages->combat_bytes;
}

static size_t usual_state_bytes(const struct draft *draft)
{
    return draft->worker->diff.record_count * USUAL_RECORD_BYTES;
}

/* A frame that stretches for a long message stretches for state's part too, within the budget. */
static size_t stretched_for_state(const struct draft *draft, size_t bytes)
{
    size_t state_bytes = smaller(bytes / (STATE_SHARE_DIVISOR - 1), usual_state_bytes(draft));
    return larger(bytes, smaller(bytes + state_bytes, draft->client->budget.bytes_s));
}

/* False when not even the first thing in line fits, so that the budget must be saved up.
 * `records_bytes` is the size of all the records if they are chosen, and else SIZE_MAX. */
static bool fill_under_pressure(const struct draft *draft, size_t room_bytes, size_t records_bytes)
{
    struct worker *worker = draft->worker;
    struct sync_client *client = draft->client;
    size_t first_message_bytes = message_queue_first_bytes(&client->queue);
    size_t first_state_bytes = record_writer_prioritise(&worker->records);
    bool messages_lead = first_message_bytes && (client->messages_lead || !first_state_bytes);
    size_t lead_bytes = messages_lead ? first_message_bytes : first_state_bytes;
    size_t needed_bytes = draft->fixed_bytes + lead_bytes;
    if (needed_bytes > room_bytes && messages_lead)
        needed_bytes = stretched_for_state(draft, needed_bytes);
    if (needed_bytes > room_bytes && !budget_can_stretch_to(&client->budget, needed_bytes))
        return false;
    room_bytes = larger(room_bytes, needed_bytes) - draft->fixed_bytes;

    size_t state_bytes = smaller(room_bytes / STATE_SHARE_DIVISOR, usual_state_bytes(draft));
    state_bytes = messages_lead ? smaller(state_bytes, room_bytes - lead_bytes)
                                : larger(state_bytes, lead_bytes);
    take_queued(draft, room_bytes - state_bytes);
    room_bytes -= arrlenu(worker->frames) - draft->start;
    if (records_bytes > room_bytes)
        record_writer_choose_urgent(&worker->records, room_bytes);
    client->messages_lead = !messages_lead;
    return true;
}

/* Appends the messages and chooses the records. False when there is to be no frame. */
static bool fill(const struct draft *draft, size_t room_bytes)
{
    struct worker *worker = draft->worker;
    size_t records_bytes = SIZE_MAX, other_bytes = draft->fixed_bytes + all_message_bytes(draft);
    bool all_fits = other_bytes <= room_bytes && !worker->diff.waiting_count &&
                    record_writer_choose_unmeasured(&worker->records, room_bytes - other_bytes);
    if (!all_fits) {
        replica_set_list_plain(&draft->client->replicas, &worker->sync->entities, &worker->diff);
        if (room_bytes >= draft->fixed_bytes && !worker->diff.waiting_count)
            records_bytes =
                record_writer_choose_all(&worker->records, room_bytes - draft->fixed_bytes);
        all_fits = records_bytes != SIZE_MAX && other_bytes + records_bytes <= room_bytes;
    }
    if (all_fits) {
        take_queued(draft, room_bytes);
        message_picker_append_all(&worker->messages, &worker->frames);
        return true;
    }

    message_picker_queue(&worker->messages, &draft->client->queue);
    if (fill_under_pressure(draft, room_bytes, records_bytes))
        return true;
    record_writer_choose_none(&worker->records);
    return false;
}

/* A new look or value is rare, and a game may hang on it, so it never waits. */
static bool is_far_and_routine(const struct record *record)
{
    bool stays = record->level == record->told_level;
    return nearer_level(record->told_level, record->level) != LEVEL_NEAR &&
           !record->changed_groups && !(stays && record->parts & PART_APPEARANCE);
}

/* In `batched`: whether all that is due is far away, and may still wait for a frame that is going
 * anyway. Such a frame saves the headers of a packet, which are larger than most records. */
static bool may_wait_for_batch(const struct draft *draft)
{
    const struct sync_client *client = draft->client;
    const struct sync *sync = draft->worker->sync;
    uint32_t batch_ticks = config_batch_ticks(&sync->config, is_spectator(client));
    if (!batch_ticks || client->owed_fields || draft->is_heartbeat || all_message_bytes(draft) ||
        client->behind || client->told_behind != sync->entities.overloaded)
        return false;
    const struct client_diff *diff = &draft->worker->diff;
    for (size_t i = 0; i < diff->record_count; i++) {
        const struct record *record = &diff->records[i];
        if (!is_far_and_routine(record) ||
            sync->entities.tick - record->due_since_tick >= batch_ticks)
            return false;
    }
    return true;
}

/* A blocked client's wait is its own doing. */
static void count_deferred(struct worker *worker, const struct sync_client *client)
{
    const struct record *records = worker->diff.records;
    uint32_t tick = worker->tick, longest_ticks = 0, new_count = 0, new_enters = 0;
    for (size_t i = 0, count = worker->diff.record_count; i < count; i++) {
        uint32_t ticks = tick - records[i].due_since_tick + !records[i].chosen;
        bool is_new = (ticks == 1) & !records[i].chosen;
        longest_ticks = ticks > longest_ticks ? ticks : longest_ticks;
        new_count += is_new;
        new_enters += is_new & (records[i].section == SECTION_ENTERS);
    }
    struct frame_tally *tally = &worker->tally;
    tally->deferred_corrections += new_count - new_enters + worker->diff.newly_pending_count;
    tally->deferred_enters += new_enters;
    tally->longest_wait_ticks =
        larger(tally->longest_wait_ticks, smaller(longest_ticks, client->unblocked_ticks));
}

/* ---- The bytes ---- */

static void append_digest(struct worker *worker, struct sync_client *client)
{
    uint32_t digest = htole32(replica_set_digest(&client->replicas, &worker->sync->entities));
    append_varint(&worker->frames, TAG_DIGEST);
    append_bytes(&worker->frames, &digest, sizeof digest);
    client->digest_tick = worker->tick;
}

static void append_full_states(struct worker *worker, const struct sync_client *client)
{
    const struct sync *sync = worker->sync;
    size_t start = arrlenu(worker->frames);
    if (sync->config.mode->movement == SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE)
        full_states_append_scene(&sync->full_states, sync->world, client->own_slot,
                                 &worker->frames);
    else
        full_states_append_known(&sync->full_states, &client->replicas, &worker->frames);
    worker->tally.full_state_bytes += arrlenu(worker->frames) - start;
}

/* Adds the tick, and puts the length into the space left for it before the body. */
static void seal(const struct draft *draft)
{
    struct worker *worker = draft->worker;
    struct sync_client *client = draft->client;
    bool is_thinned = worker->sync->entities.overloaded && client->replicas.gets_baselines;
    bool behind = client->behind || is_thinned;
    if (arrlenu(worker->frames) == draft->start && behind == client->told_behind)
        return;
    client->told_behind = behind;
    if (behind)
        append_number_field(&worker->frames, TAG_BEHIND, true);
    append_number_field(&worker->frames, TAG_TICK, worker->tick);

    uint8_t length[MAX_VARINT_BYTES];
    size_t length_bytes = varint_write(length, (uint32_t)(arrlenu(worker->frames) - draft->start));
    client->frame_thread = worker->thread;
    client->frame_offset = draft->start - length_bytes;
    client->frame_bytes = (uint32_t)(arrlenu(worker->frames) - client->frame_offset);
    memcpy(worker->frames + client->frame_offset, length, length_bytes);

    worker->tally.frame_count++;
    worker->tally.frame_bytes += client->frame_bytes;
    worker->tally.spectator_bytes += is_spectator(client) ? client->frame_bytes : 0;
}

/* ---- A client's turn ---- */

static void pick_messages(struct worker *worker, struct sync_client *client, size_t room_bytes)
{
    struct listener listener = {client->addressed_bytes ? client->addressed : NULL,
                                client->scene_index,
                                admission_public_chat_bytes(client, room_bytes)};
    message_picker_pick(&worker->messages, worker->sync->world, listener);
    if (!client->addressed_bytes)
        return;
    if (arrlenu(client->addressed) > KEPT_ADDRESSED_COUNT)
        arrfree(client->addressed);
    arrclear(client->addressed);
    client->addressed_bytes = client->addressed_combat_bytes = 0;
}

static struct draft begin_draft(struct worker *worker, struct sync_client *client)
{
    static const uint8_t space_for_length[MAX_VARINT_BYTES];
    append_bytes(&worker->frames, space_for_length, sizeof space_for_length);
    own_fields_encode(worker, client);
    record_writer_begin_client(&worker->records, &client->replicas);
    uint32_t heartbeat_ticks = SYNC_HEARTBEAT_S * worker->sync->config.tick_hz;
    uint32_t ticks = worker->tick - client->digest_tick;

    /* In `batched`, a digest that is nearly due goes with any frame, and so needs none of its own.
     */
    bool is_nearly_due = config_batch_ticks(&worker->sync->config, is_spectator(client)) &&
                         ticks >= heartbeat_ticks - heartbeat_ticks / 8;
    bool has_digest = ticks >= heartbeat_ticks || (is_nearly_due && worker->diff.record_count);
    return (struct draft){
        .worker = worker,
        .client = client,
        .start = arrlenu(worker->frames),
        .fixed_bytes =
            ENVELOPE_BYTES + (has_digest ? DIGEST_BYTES : 0U) + arrlenu(worker->own_fields),
        .has_digest = has_digest,
        .is_heartbeat = ticks >= heartbeat_ticks,
    };
}

static void count_records(struct sync_client *client, const struct worker *worker)
{
    const struct client_diff *diff = &worker->diff;
    client->record_count = (uint32_t)(diff->record_count + diff->plain.count + diff->waiting_count);
    size_t sent_count = client->record_count - client->replicas.pending_count;
    if (client->replicas.pending_count && sent_count)
        client->mean_record_bits =
            (uint32_t)((worker->records.change_bits + worker->records.value_bits) / sent_count);
}

/* A few more than its frame will hold, if they are like those of the last that was full. */
static size_t records_worth_listing(const struct sync_client *client)
{
    if (!client->behind || !client->mean_record_bits)
        return SIZE_MAX;
    size_t room_bytes = client_room_bytes(client);
    room_bytes -= smaller(client->queue.bytes + client->addressed_bytes,
                          room_bytes - room_bytes / STATE_SHARE_DIVISOR);
    size_t count = room_bytes * 8 / client->mean_record_bits;
    return larger(count + count / 16, LEAST_LISTED_RECORDS);
}

static void build_frame(struct worker *worker, struct sync_client *client)
{
    const struct entities *entities = &worker->sync->entities;
    size_t room_bytes = client_room_bytes(client);
    pick_messages(worker, client, room_bytes);
    if (config_batch_ticks(&worker->sync->config, is_spectator(client)))
        replica_set_list_plain(&client->replicas, entities, &worker->diff);
    struct draft draft = begin_draft(worker, client);
    if (may_wait_for_batch(&draft)) {
        replica_set_commit(&client->replicas, entities, &worker->diff);
        return;
    }

    bool sends = fill(&draft, room_bytes);
    replica_set_commit(&client->replicas, entities, &worker->diff);
    count_records(client, worker);
    if (client->behind || client->replicas.pending_count)
        count_deferred(worker, client);
    client->behind = client->replicas.pending_count || client->queue.bytes;
    if (!sends)
        return;

    append_bytes(&worker->frames, worker->own_fields, arrlenu(worker->own_fields));
    own_fields_mark_sent(worker, client);
    record_packing_append(&worker->records, &worker->frames);
    if (draft.has_digest)
        append_digest(worker, client);
    if (!client->replicas.gets_baselines && client->own_serial)
        append_full_states(worker, client);
    seal(&draft);
}

static void pass_over(struct worker *worker, struct sync_client *client)
{
    pick_messages(worker, client, 0);
    message_picker_queue(&worker->messages, &client->queue);
    replica_set_list_plain(&client->replicas, &worker->sync->entities, &worker->diff);
    replica_set_commit(&client->replicas, &worker->sync->entities, &worker->diff);
    client->behind = true;
}

/* A crowd costs the square of its size, and thinning far movement doesn't help where all are near.
 * So an overloaded server gives those in a crowd a frame only every other tick, half of them each.
 */
static bool should_rest(const struct worker *worker, const struct sync_client *client)
{
    return worker->sync->entities.overloaded && client->told_behind && !client->rested &&
           client->record_count >= CROWD_RECORDS && (worker->tick + client->place) % 2;
}

static void count_pairs(struct worker *worker, const struct sync_client *client)
{
    worker->tally.player_ticks += !is_spectator(client);
    if (!client->own_serial)
        return;
    worker->tally.visible_pairs += client->replicas.seen_count - 1;
    worker->tally.scene_pairs += worker->sync->scene_sizes[client->scene_index];
}

void frame_serve_client(struct worker *worker, struct sync_client *client)
{
    bool may_send = !client->blocked && !client->is_put_off;
    client->blocked_ticks = client->blocked ? client->blocked_ticks + 1 : 0;
    client->unblocked_ticks = may_send ? client->unblocked_ticks + 1 : 0;
    client->frame_bytes = 0;
    bool rests = should_rest(worker, client);
    replica_set_diff(&client->replicas, viewpoint_update(worker, client),
                     may_send && !rests ? records_worth_listing(client) : 0,
                     &worker->sync->entities, &worker->diff);
    count_pairs(worker, client);

    if (may_send && !rests)
        build_frame(worker, client);
    else
        pass_over(worker, client);
    client->rested = rests;
    budget_spend(&client->budget, client->frame_bytes);
}
