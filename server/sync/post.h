/* The tick's messages: each is encoded once, and sorted into the queues of those who get it. */
#pragma once

#include "roster.h"

enum {
    TOPIC_COUNT = TOPIC_CHAT + 1
};

/* Messages that one client must get, in order. Both arrays are growable. */
struct mailbox {
    uint32_t *addressed; /* this tick's, as places in the log */
    uint8_t *queue;      /* for each, a byte of its topic and then its field of a Frame */
    size_t queued_count;
};

struct post {
    const struct world_message *log;
    size_t count;

    /* Growable arrays. */
    uint8_t *fields;
    struct letter *letters;    /* by place in the log */
    struct mentions *mentions; /* by slot; good where the news has NEWS_MESSAGES */
    uint32_t *announcements;   /* to a whole scene or the world */

    /* For the client at hand. */
    uint64_t *picked; /* a bit for each place in the log */
    size_t picked_bytes, picked_count;
    size_t combat_bytes, combat_count; /* other people's, which it sees */
    uint8_t *heard_levels;             /* by slot */

    uint64_t collapsed_count, skipped_count;
};

/* Takes in the world's log, and marks its subjects in the news. */
void post_open(struct post *post, struct subjects *subjects);
void post_free(struct post *post);

/* ---- For each client, in this order ---- */

/* Picks what is addressed to it and the public chat that it hears, and sizes up the combat that it
 * sees. `scene_index` is NO_SCENE for none; `room_bytes` is what its next frame can take. */
void post_pick(struct post *post, struct mailbox *mailbox, const struct review *review,
               const struct subjects *subjects, uint32_t scene_index, size_t room_bytes);

/* Queues what was picked, with that combat or without it. */
void post_deliver(struct post *post, struct mailbox *mailbox, const struct review *review,
                  bool with_combat);

/* Of the queue and what was picked. */
size_t post_pending_bytes(const struct post *post, const struct mailbox *mailbox);

/* 0 for an empty queue. */
size_t mailbox_first_bytes(const struct mailbox *mailbox);

/* Moves whole messages to a growable array, and adds their sizes to `bytes_by_topic`. */
void mailbox_take(struct mailbox *mailbox, size_t room_bytes, uint8_t **out,
                  uint64_t bytes_by_topic[TOPIC_COUNT]);

void mailbox_free(struct mailbox *mailbox);

#define NO_SCENE UINT32_MAX
