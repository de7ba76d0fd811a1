#include "message_picker.h"

void message_picker_begin_tick(struct message_picker *picker)
{
    ARRAY_COVER(picker->picked, picker->router->count / WORD_BITS + 1);
    ARRAY_RECYCLE(picker->combat);
    for (size_t i = 0; i < arrlenu(picker->router->combat); i++)
        arrput(picker->combat, picker->router->combat[i]);
}

void message_picker_free(struct message_picker *picker)
{
    arrfree(picker->picked);
    arrfree(picker->combat);
}

static bool is_picked(const struct message_picker *picker, uint32_t place)
{
    return picker->picked[place / WORD_BITS] >> place % WORD_BITS & 1;
}

static void pick(struct message_picker *picker, uint32_t place)
{
    if (is_picked(picker, place))
        return;
    picker->picked[place / WORD_BITS] |= UINT64_C(1) << place % WORD_BITS;
    picker->picked_bytes += picker->router->encoded[place].size;
    picker->picked_count++;
}

static void pick_if_within(struct message_picker *picker, uint32_t place, size_t limit_bytes)
{
    if (picker->picked_bytes < limit_bytes)
        pick(picker, place);
    else
        picker->skipped_count += !is_picked(picker, place);
}

static void pick_heard(struct message_picker *picker, enum message_topic topic, size_t limit_bytes)
{
    const struct message_router *router = picker->router;
    for (size_t i = 0; i < picker->diff->heard_count; i++) {
        struct level_change heard = picker->diff->heard[i];
        uint32_t place = router->subjects[router->subject_places[heard.slot]].first[topic];
        for (; place != NO_MESSAGE; place = router->encoded[place].next)
            if (heard.level <= router->encoded[place].level)
                pick_if_within(picker, place, limit_bytes);
    }
}

static void pick_announcements(struct message_picker *picker, const struct world *world,
                               uint32_t scene_index, size_t limit_bytes)
{
    const struct message_router *router = picker->router;
    for (size_t i = 0; i < arrlenu(router->announcements); i++) {
        const struct world_message *message = &router->log[router->announcements[i]];
        if (message->onlookers == ONLOOKERS_WORLD ||
            world_entity(world, message->subject_slot)->scene_index == scene_index)
            pick_if_within(picker, router->announcements[i], limit_bytes);
    }
}

/* The place of its subject among the router's, if it is combat that onlookers see. */
static bool find_combat_subject(const struct message_router *router, uint32_t place,
                                uint32_t *subject)
{
    if (router->encoded[place].label != LABEL_COMBAT || !router->encoded[place].level)
        return false;
    *subject = router->subject_places[router->log[place].subject_slot];
    return true;
}

/* The client's own fight is not other people's combat, though it also sees it. */
static void pick_addressed(struct message_picker *picker, uint32_t place)
{
    const struct encoded_message *encoded = &picker->router->encoded[place];
    uint32_t subject;
    if (!is_picked(picker, place) && find_combat_subject(picker->router, place, &subject))
        for (size_t i = 0; i < encoded->level; i++)
            picker->combat[subject].sizes[i] -= combat_size_of(encoded);
    pick(picker, place);
}

/* Then puts back what pick_addressed() took out, for the next client. */
static void size_up_combat(struct message_picker *picker, const uint32_t *addressed)
{
    const struct message_router *router = picker->router;
    const struct level_change *heard = picker->diff->heard;
    uint64_t total = 0;
#pragma GCC unroll 4
    for (size_t i = 0, end = picker->diff->heard_count; i < end; i++) {
        struct level_change subject = {.word = heard[i].word};
        total += picker->combat[router->subject_places[subject.slot]]
                     .sizes[subject.level - (size_t)LEVEL_NEAR];
    }
    picker->combat_bytes = total % COMBAT_SIZE_MESSAGE;
    picker->combat_count = total / COMBAT_SIZE_MESSAGE;

    uint32_t subject;
    for (size_t i = 0; i < arrlenu(addressed); i++)
        if (find_combat_subject(router, addressed[i], &subject))
            picker->combat[subject] = router->combat[subject];
}

/* A client's own messages lie far apart in a melee's log. Each takes two prefetches. */
ALWAYS_INLINE void prefetch_addressed(const struct message_router *router,
                                      const uint32_t *addressed)
{
    for (size_t i = 0; i < smaller(arrlenu(addressed), PREFETCHES_AT_ONCE / 2); i++) {
        __builtin_prefetch(&router->log[addressed[i]].subject_slot);
        __builtin_prefetch(message_router_field(router, addressed[i]).data);
    }
}

void message_picker_pick(struct message_picker *picker, const struct world *world,
                         struct listener listener)
{
    size_t limit_bytes = listener.public_chat_bytes;
    prefetch_addressed(picker->router, listener.addressed);
    for (size_t i = 0; i < arrlenu(listener.addressed); i++) {
        const struct encoded_message *encoded = &picker->router->encoded[listener.addressed[i]];
        pick_addressed(picker, listener.addressed[i]);
        limit_bytes += encoded->label == LABEL_COMBAT ? encoded->size : 0; /* limited apart */
    }
    size_up_combat(picker, listener.addressed);
    if (picker->router->has_nearby_chat)
        pick_heard(picker, TOPIC_CHAT, limit_bytes);
    pick_announcements(picker, world, listener.scene_index, limit_bytes);
}

/* Gives the earliest picked message from `*word` on, and unpicks it. There must be one. */
static size_t take_next(struct message_picker *picker, size_t *word)
{
    while (!picker->picked[*word])
        ++*word;
    size_t place = *word * WORD_BITS + (size_t)__builtin_ctzll(picker->picked[*word]);
    picker->picked[*word] &= picker->picked[*word] - 1;
    picker->picked_bytes -= picker->router->encoded[place].size;
    picker->picked_count--;
    return place;
}

void message_picker_append_all(struct message_picker *picker, uint8_t **out)
{
    if (picker->combat_count)
        pick_heard(picker, TOPIC_COMBAT, SIZE_MAX);
    for (size_t word = 0; picker->picked_count > 0;) {
        size_t place = take_next(picker, &word);
        struct bytes field = message_router_field(picker->router, place);
        append_bytes(out, field.data, field.size);
        picker->bytes_by_label[picker->router->encoded[place].label] += field.size;
    }
}

void message_picker_queue(struct message_picker *picker, struct message_queue *queue)
{
    picker->collapsed_count += picker->combat_count;
    for (size_t word = 0; picker->picked_count > 0;) {
        size_t place = take_next(picker, &word);
        picker->dropped_count += !message_queue_add(queue, picker->router->encoded[place].label,
                                                    message_router_field(picker->router, place));
    }
}
