#include "post.h"

#include "fields.h"
#include "slots.h"

#define NO_LETTER UINT32_MAX

enum {
    WORD_BITS = 64,
    KEPT_QUEUE_BYTES = 4096, /* an emptied queue gives back any more memory than this */

    /* Public chat stops joining a queue here, so that others' talk cannot get a client dropped. */
    PUBLIC_QUEUE_BYTES = SYNC_MAX_QUEUE_BYTES / 4,
};

struct letter {
    uint32_t offset, size; /* in `fields` */
    uint32_t next;         /* with the same subject and topic */
    uint8_t level;         /* the farthest that hears it; 0 unless it is for observers */
};

/* The messages for one entity's observers. */
struct mentions {
    uint32_t first[TOPIC_COUNT];

    /* What an observer at each level would get, so that a melee can be declined without a look. */
    uint32_t combat_bytes[TRACK_COUNT], combat_count[TRACK_COUNT];
};

static void mention(struct post *post, struct subjects *subjects, uint32_t place)
{
    const struct world_message *message = &post->log[place];
    struct letter *letter = &post->letters[place];
    struct mentions *mentions = &post->mentions[message->subject_slot];
    if (!(subjects->news[message->subject_slot] & NEWS_MESSAGES))
        *mentions = (struct mentions){.first = {NO_LETTER, NO_LETTER}};
    subjects->news[message->subject_slot] |= NEWS_MESSAGES;

    letter->level = message->level && message->level < LEVEL_FAR ? message->level : LEVEL_FAR;
    letter->next = mentions->first[message->topic];
    mentions->first[message->topic] = place;
    for (uint32_t track = 0; message->topic == TOPIC_COMBAT && track < letter->level; track++) {
        mentions->combat_bytes[track] += letter->size;
        mentions->combat_count[track]++;
    }
}

void post_open(struct post *post, struct subjects *subjects)
{
    post->log = world_messages(subjects->world, &post->count);
    arrclear(post->fields);
    arrclear(post->announcements);
    arrsetlen(post->letters, post->count);
    arrsetlen(post->picked, post->count / WORD_BITS + 1);
    memset(post->picked, 0, arrlenu(post->picked) * sizeof *post->picked);
    COVER_SLOTS(post->mentions, subjects->world);
    COVER_SLOTS(post->heard_levels, subjects->world);

    for (uint32_t place = 0; place < post->count; place++) {
        const struct world_message *message = &post->log[place];
        uint32_t offset = (uint32_t)arrlenu(post->fields);
        append_bytes_field(&post->fields, TAG_MESSAGE, message->encoded);
        post->letters[place] =
            (struct letter){.offset = offset, .size = (uint32_t)arrlenu(post->fields) - offset};
        if (message->onlookers == ONLOOKERS_OBSERVERS)
            mention(post, subjects, place);
        else if (message->onlookers != ONLOOKERS_NONE)
            arrput(post->announcements, place);
    }
}

void post_free(struct post *post)
{
    arrfree(post->fields);
    arrfree(post->letters);
    arrfree(post->mentions);
    arrfree(post->announcements);
    arrfree(post->picked);
    arrfree(post->heard_levels);
}

static bool is_picked(const struct post *post, uint32_t place)
{
    return post->picked[place / WORD_BITS] >> place % WORD_BITS & 1;
}

static void pick(struct post *post, uint32_t place)
{
    if (is_picked(post, place))
        return;
    post->picked[place / WORD_BITS] |= UINT64_C(1) << place % WORD_BITS;
    post->picked_bytes += post->letters[place].size;
    post->picked_count++;
}

static void pick_if_within(struct post *post, uint32_t place, size_t limit_bytes)
{
    if (post->picked_bytes < limit_bytes)
        pick(post, place);
    else
        post->skipped_count += !is_picked(post, place);
}

static void pick_heard(struct post *post, const struct review *review, enum message_topic topic,
                       size_t limit_bytes)
{
    for (size_t i = 0; i < arrlenu(review->heard); i++) {
        struct sighting heard = review->heard[i];
        for (uint32_t place = post->mentions[heard.slot].first[topic]; place != NO_LETTER;
             place = post->letters[place].next)
            if (heard.level <= post->letters[place].level)
                pick_if_within(post, place, limit_bytes);
    }
}

static void pick_announcements(struct post *post, const struct world *world, uint32_t scene_index,
                               size_t limit_bytes)
{
    for (size_t i = 0; i < arrlenu(post->announcements); i++) {
        const struct world_message *message = &post->log[post->announcements[i]];
        if (message->onlookers == ONLOOKERS_WORLD ||
            world_entity(world, message->subject_slot)->scene_index == scene_index)
            pick_if_within(post, post->announcements[i], limit_bytes);
    }
}

static void size_up_combat(struct post *post, const struct review *review)
{
    post->combat_bytes = post->combat_count = 0;
    for (size_t i = 0; i < arrlenu(review->heard); i++) {
        struct sighting heard = review->heard[i];
        if (heard.level > LEVEL_FAR)
            continue;
        post->combat_bytes += post->mentions[heard.slot].combat_bytes[heard.level - 1];
        post->combat_count += post->mentions[heard.slot].combat_count[heard.level - 1];
        post->heard_levels[heard.slot] = heard.level;
    }
}

/* The client's own fight is not other people's combat, though it also sees it. */
static void pick_addressed(struct post *post, uint32_t place)
{
    const struct world_message *message = &post->log[place];
    const struct letter *letter = &post->letters[place];
    if (message->topic == TOPIC_COMBAT && letter->level && !is_picked(post, place)) {
        uint8_t heard_level = post->heard_levels[message->subject_slot];
        if (heard_level && heard_level <= letter->level) {
            post->combat_bytes -= letter->size;
            post->combat_count--;
        }
    }
    pick(post, place);
}

void post_pick(struct post *post, struct mailbox *mailbox, const struct review *review,
               const struct subjects *subjects, uint32_t scene_index, size_t room_bytes)
{
    size_up_combat(post, review);
    for (size_t i = 0; i < arrlenu(mailbox->addressed); i++)
        pick_addressed(post, mailbox->addressed[i]);
    arrclear(mailbox->addressed);
    for (size_t i = 0; i < arrlenu(review->heard); i++)
        post->heard_levels[review->heard[i].slot] = LEVEL_UNSEEN;

    size_t limit_bytes = PUBLIC_QUEUE_BYTES + room_bytes, queued_bytes = arrlenu(mailbox->queue);
    limit_bytes = limit_bytes > queued_bytes ? limit_bytes - queued_bytes : 0;
    pick_heard(post, review, TOPIC_CHAT, limit_bytes);
    pick_announcements(post, subjects->world, scene_index, limit_bytes);
}

size_t post_pending_bytes(const struct post *post, const struct mailbox *mailbox)
{
    return arrlenu(mailbox->queue) - mailbox->queued_count + post->picked_bytes;
}

static void enqueue(const struct post *post, struct mailbox *mailbox, size_t place)
{
    const struct letter *letter = &post->letters[place];
    arrput(mailbox->queue, (uint8_t)post->log[place].topic);
    append_bytes(&mailbox->queue, post->fields + letter->offset, letter->size);
    mailbox->queued_count++;
}

void post_deliver(struct post *post, struct mailbox *mailbox, const struct review *review,
                  bool with_combat)
{
    if (!with_combat)
        post->collapsed_count += post->combat_count;
    else if (post->combat_count)
        pick_heard(post, review, TOPIC_COMBAT, SIZE_MAX);

    for (size_t word = 0; post->picked_count > 0; word++) {
        for (uint64_t bits = post->picked[word]; bits; bits &= bits - 1, post->picked_count--)
            enqueue(post, mailbox, word * WORD_BITS + (size_t)__builtin_ctzll(bits));
        post->picked[word] = 0;
    }
    post->picked_bytes = 0;
}

/* Of the field after the topic byte at `offset`: a tag of one byte, a length and a body. */
static size_t field_bytes_at(const struct mailbox *mailbox, size_t offset)
{
    const uint8_t *field = mailbox->queue + offset + 1;
    struct bytes rest = {field + 1, arrlenu(mailbox->queue) - offset - 2}, body;
    frame_take(&rest, UINT32_MAX, &body);
    return (size_t)(rest.data - field);
}

size_t mailbox_first_bytes(const struct mailbox *mailbox)
{
    return mailbox->queued_count ? field_bytes_at(mailbox, 0) : 0;
}

void mailbox_take(struct mailbox *mailbox, size_t room_bytes, uint8_t **out,
                  uint64_t bytes_by_topic[TOPIC_COUNT])
{
    size_t offset = 0;
    for (; mailbox->queued_count > 0; mailbox->queued_count--) {
        size_t size = field_bytes_at(mailbox, offset);
        if (size > room_bytes)
            break;
        append_bytes(out, mailbox->queue + offset + 1, size);
        bytes_by_topic[mailbox->queue[offset]] += size;
        room_bytes -= size;
        offset += 1 + size;
    }
    if (offset)
        arrdeln(mailbox->queue, 0, offset);
    if (mailbox->queued_count == 0 && arrcap(mailbox->queue) > KEPT_QUEUE_BYTES)
        arrfree(mailbox->queue);
}

void mailbox_free(struct mailbox *mailbox)
{
    arrfree(mailbox->addressed);
    arrfree(mailbox->queue);
}
