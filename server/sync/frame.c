/* One client's frame: what goes in, within its budget, and the bytes of it. */
#include <endian.h>

#include "fields.h"
#include "state.h"

enum {
    /* The most that the length, the tick, `behind` and the head of `changes` take. */
    ENVELOPE_BYTES = 4 + (1 + MAX_VARINT_BYTES) + 2 + (1 + 4),
    DIGEST_BYTES = 1 + sizeof(uint32_t),

    CROWD_RECORDS = 256,
    USUAL_RECORD_BYTES = 16,
    STATE_SHARE_DIVISOR = 4, /* under pressure, messages leave this part of the room to state */
};

/* A frame in the making. */
struct job {
    struct sync *sync;
    struct sync_client *client;
    struct drafting drafting;
    size_t start; /* of its body, in `sync->frames` */
    bool has_digest;
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* ---- What goes in ---- */

/* Of all that is neither a record nor a message. */
static size_t fixed_bytes(const struct job *job)
{
    const struct sync_client *client = job->client;
    size_t bytes = ENVELOPE_BYTES + (job->has_digest ? DIGEST_BYTES : 0);
    bytes += client->owes_welcome ? arrlenu(job->sync->welcome_fields[is_spectator(client)]) : 0;
    bytes += client->owes_scene ? arrlenu(client->scene_field) : 0;
    return bytes + (client->owes_view ? arrlenu(client->view_field) : 0);
}

static void take_mail(const struct job *job, size_t room_bytes)
{
    struct sync *sync = job->sync;
    mailbox_take(&job->client->mailbox, room_bytes, &sync->frames, sync->tally.message_bytes);
}

/* Drafts every record, and returns their size, or SIZE_MAX when they alone don't fit. */
static size_t draft_all_records(const struct job *job, size_t room_bytes)
{
    bool fits = room_bytes >= fixed_bytes(job) &&
                records_write_all(&job->drafting, room_bytes - fixed_bytes(job));
    return fits ? arrlenu(job->sync->draft.writer.bytes) : SIZE_MAX;
}

/* The usual case. False, with nothing delivered, when the room is too small. */
static bool fill_with_everything(const struct job *job, size_t room_bytes, size_t records_bytes)
{
    struct sync *sync = job->sync;
    struct mailbox *mailbox = &job->client->mailbox;
    size_t mail_bytes = post_pending_bytes(&sync->post, mailbox) + sync->post.combat_bytes;
    if (records_bytes == SIZE_MAX || fixed_bytes(job) + records_bytes + mail_bytes > room_bytes)
        return false;
    post_deliver(&sync->post, mailbox, &sync->review, true);
    take_mail(job, mail_bytes);
    return true;
}

static size_t usual_state_bytes(const struct job *job)
{
    return arrlenu(job->sync->review.dues) * USUAL_RECORD_BYTES;
}

/* A frame that stretches for a long message stretches for state's part too, within the budget. */
static size_t stretched_for_state(const struct job *job, size_t bytes)
{
    size_t state_bytes = smaller(bytes / (STATE_SHARE_DIVISOR - 1), usual_state_bytes(job));
    return larger(bytes, smaller(bytes + state_bytes, job->client->budget.bytes_s));
}

/* False when not even the first thing in line fits, so that the budget must be saved up. */
static bool fill_under_pressure(const struct job *job, size_t room_bytes, size_t records_bytes)
{
    struct sync_client *client = job->client;
    size_t first_mail_bytes = mailbox_first_bytes(&client->mailbox);
    size_t first_state_bytes = records_line_up(&job->drafting);
    bool mail_leads = first_mail_bytes && (client->mail_leads || !first_state_bytes);
    size_t lead_bytes = mail_leads ? first_mail_bytes : first_state_bytes;
    size_t needed_bytes = fixed_bytes(job) + lead_bytes;
    if (needed_bytes > room_bytes && mail_leads)
        needed_bytes = stretched_for_state(job, needed_bytes);
    if (needed_bytes > room_bytes && !budget_can_stretch_to(&client->budget, needed_bytes))
        return false;
    room_bytes = larger(room_bytes, needed_bytes) - fixed_bytes(job);

    size_t state_bytes = smaller(room_bytes / STATE_SHARE_DIVISOR, usual_state_bytes(job));
    state_bytes = mail_leads ? smaller(state_bytes, room_bytes - lead_bytes)
                             : larger(state_bytes, lead_bytes);
    take_mail(job, room_bytes - state_bytes);
    room_bytes -= arrlenu(job->sync->frames) - job->start;
    if (records_bytes > room_bytes)
        records_write_urgent(&job->drafting, room_bytes);
    client->mail_leads = !mail_leads;
    return true;
}

static void pick_mail(struct sync *sync, struct sync_client *client, size_t room_bytes)
{
    post_pick(&sync->post, &client->mailbox, &sync->review, &sync->subjects, client->scene_index,
              room_bytes);
}

/* Appends the messages and drafts the records. False when there is to be no frame. */
static bool fill(const struct job *job)
{
    struct sync *sync = job->sync;
    struct sync_client *client = job->client;
    size_t room_bytes = budget_room(&client->budget, client->behind && !client->rested);
    pick_mail(sync, client, room_bytes);
    size_t records_bytes = draft_all_records(job, room_bytes);
    if (fill_with_everything(job, room_bytes, records_bytes))
        return true;
    post_deliver(&sync->post, &client->mailbox, &sync->review, false);
    if (fill_under_pressure(job, room_bytes, records_bytes))
        return true;
    records_write_none(&job->drafting);
    return false;
}

/* Returns whether any record must wait. A blocked client's wait is its own doing. */
static bool tally_waiting(struct sync *sync, const struct sync_client *client)
{
    const struct due *dues = sync->review.dues;
    uint32_t longest_ticks = 0, new_counts[2] = {0};
    for (size_t i = 0, count = arrlenu(dues); i < count; i++) {
        uint32_t ticks = dues[i].chosen ? 0 : dues[i].waited_ticks + 1;
        longest_ticks = ticks > longest_ticks ? ticks : longest_ticks;
        new_counts[dues[i].section == SECTION_ENTERS] += ticks == 1;
    }
    struct tally *tally = &sync->tally;
    tally->deferred_corrections += new_counts[false];
    tally->deferred_enters += new_counts[true];
    tally->longest_wait_ticks =
        larger(tally->longest_wait_ticks, smaller(longest_ticks, client->unblocked_ticks));
    return longest_ticks > 0;
}

/* ---- The bytes ---- */

static void append_if_owed(struct sync *sync, bool *owed, const uint8_t *field)
{
    if (*owed)
        append_bytes(&sync->frames, field, arrlenu(field));
    *owed = false;
}

static void append_changes(struct sync *sync)
{
    const struct draft *draft = &sync->draft;
    struct bytes changes = {draft->writer.bytes, arrlenu(draft->writer.bytes)};
    if (changes.size == 0)
        return;
    append_bytes_field(&sync->frames, TAG_CHANGES, changes);
    sync->tally.movement_bits += draft->movement_bits;
    sync->tally.health_bits += draft->health_bits;
    sync->tally.presence_bits += draft->record_bits - draft->movement_bits - draft->health_bits;
}

static void append_full_states(struct sync *sync, const struct sync_client *client)
{
    if (client->roster.gets_baselines || client->scene_index == NO_SCENE)
        return;
    size_t start = arrlenu(sync->frames);
    if (sync->rules.policy->movement == SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE)
        full_states_append_scene(&sync->full_states, client->scene_index, &sync->frames);
    else
        full_states_append_known(&sync->full_states, &client->roster, &sync->frames);
    sync->tally.movement_bits += (arrlenu(sync->frames) - start) * 8;
}

static void append_digest(struct sync *sync, struct sync_client *client)
{
    uint32_t digest = htole32(roster_digest(&client->roster));
    append_varint(&sync->frames, TAG_DIGEST);
    append_bytes(&sync->frames, &digest, sizeof digest);
    client->digest_tick = sync->subjects.tick;
}

static void append_rest(const struct job *job)
{
    struct sync *sync = job->sync;
    struct sync_client *client = job->client;
    append_if_owed(sync, &client->owes_welcome, sync->welcome_fields[is_spectator(client)]);
    append_if_owed(sync, &client->owes_scene, client->scene_field);
    append_if_owed(sync, &client->owes_view, client->view_field);
    append_changes(sync);
    if (job->has_digest)
        append_digest(sync, client);
    append_full_states(sync, client);
}

/* Adds the tick, and puts the length into the space left for it before the body. */
static void seal(const struct job *job)
{
    struct sync *sync = job->sync;
    struct sync_client *client = job->client;
    bool behind = client->behind || (sync->subjects.overloaded && client->roster.gets_baselines);
    if (arrlenu(sync->frames) == job->start && behind == client->told_behind)
        return;
    client->told_behind = behind;
    if (behind)
        append_number_field(&sync->frames, TAG_BEHIND, true);
    append_number_field(&sync->frames, TAG_TICK, sync->subjects.tick);

    uint8_t length[MAX_VARINT_BYTES];
    size_t length_bytes = varint_write(length, (uint32_t)(arrlenu(sync->frames) - job->start));
    client->frame_offset = job->start - length_bytes;
    client->frame_bytes = arrlenu(sync->frames) - client->frame_offset;
    memcpy(sync->frames + client->frame_offset, length, length_bytes);

    sync->tally.frame_count++;
    sync->tally.frame_bytes += client->frame_bytes;
    sync->tally.spectator_bytes += is_spectator(client) ? client->frame_bytes : 0;
}

/* A crowd costs the square of its size, and thinning far movement doesn't help where all are near.
 * So an overloaded server gives those in a crowd a frame only every other tick, half of them each.
 */
static bool should_rest(const struct sync *sync, const struct sync_client *client)
{
    return sync->subjects.overloaded && client->told_behind && !client->rested &&
           client->due_count >= CROWD_RECORDS && (sync->subjects.tick + client->place) % 2;
}

static void build_frame(struct sync *sync, struct sync_client *client)
{
    roster_find_dues(&client->roster, &sync->subjects, &sync->review);
    client->due_count = arrlenu(sync->review.dues);

    static const uint8_t space_for_length[MAX_VARINT_BYTES];
    append_bytes(&sync->frames, space_for_length, sizeof space_for_length);
    struct job job = {
        .sync = sync,
        .client = client,
        .drafting = {&client->roster, &sync->subjects, &sync->review, &sync->draft},
        .start = arrlenu(sync->frames),
        .has_digest =
            sync->subjects.tick - client->digest_tick >= SYNC_HEARTBEAT_S * sync->rules.tick_hz,
    };
    bool sends = fill(&job);
    client->behind = tally_waiting(sync, client) || client->mailbox.queued_count > 0;
    roster_settle(&client->roster, &sync->subjects, &sync->review);
    if (sends) {
        append_rest(&job);
        seal(&job);
    }
}

static void pass_over(struct sync *sync, struct sync_client *client)
{
    roster_postpone(&client->roster, &sync->review, sync->subjects.tick);
    pick_mail(sync, client, 0);
    post_deliver(&sync->post, &client->mailbox, &sync->review, false);
    client->behind = true;
}

void serve_client(struct sync *sync, struct sync_client *client, bool may_send)
{
    roster_update(&client->roster, sync->sightings, arrlenu(sync->sightings), &sync->subjects,
                  &sync->review);
    client->unblocked_ticks = may_send ? client->unblocked_ticks + 1 : 0;
    client->frame_bytes = 0;
    bool rests = should_rest(sync, client);
    if (may_send && !rests)
        build_frame(sync, client);
    else
        pass_over(sync, client);
    client->rested = rests;
    budget_spend(&client->budget, client->frame_bytes);
}
