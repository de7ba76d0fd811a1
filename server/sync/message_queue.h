/* The messages that wait for one client, as encoded fields of a Frame. Its own refusals go first,
 * and the rest in order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/bytes.h>

/* Each message has a label, under which its bytes are counted. */
enum {
    LABEL_COMBAT,
    LABEL_CHAT, /* and notices */
    LABEL_REFUSAL,
    LABEL_OTHER_CALL,
    LABEL_FIRST_CALL, /* then one for each name of a call, while they last */
    MAX_CALL_NAMES = 64,
    LABEL_COUNT = LABEL_FIRST_CALL + MAX_CALL_NAMES,
};

enum {
    MAX_REFUSAL_QUEUE_BYTES = 16 << 10
};

/* Starts zeroed. */
struct message_queue {
    uint8_t *refusals, *others; /* growable: for each message, a byte of its label and its field */
    uint32_t bytes;             /* of all the fields */
    uint32_t combat_bytes;
};

/* False, for a refusal, when too many wait already. The caller limits the other messages. */
bool message_queue_add(struct message_queue *queue, uint8_t label, struct bytes field);

/* 0 for an empty queue. */
size_t message_queue_first_bytes(const struct message_queue *queue);

/* Moves as many whole messages as fit to a growable array, and counts their bytes. */
void message_queue_take(struct message_queue *queue, size_t room_bytes, uint8_t **out,
                        uint64_t bytes_by_label[LABEL_COUNT]);

void message_queue_free(struct message_queue *queue);
