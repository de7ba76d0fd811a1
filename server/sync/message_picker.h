/* Finds which of the tick's messages one client gets, and hands them over in the log's order. */
#pragma once

#include "message_router.h"
#include "replica_set.h"

/* One thread's, for one client after another. */
struct message_picker {
    const struct message_router *router;
    const struct client_diff *diff;

    uint64_t *picked; /* growable; a bit for each place in the log */
    size_t picked_bytes, picked_count;
    size_t combat_bytes, combat_count; /* other people's, which it sees: not picked yet */
    struct subject_combat *combat; /* growable; a copy of the router's, to take its own out of */

    /* Since the start. */
    uint64_t bytes_by_label[LABEL_COUNT];
    uint64_t collapsed_count, skipped_count, dropped_count;
};

/* What a client hears, beside the subjects in its diff. */
struct listener {
    const uint32_t *addressed; /* growable; places in the log */
    uint32_t scene_index;      /* NO_SCENE for none */
    size_t public_chat_bytes;  /* no more is picked once so much has been */
};

void message_picker_begin_tick(struct message_picker *picker);
void message_picker_free(struct message_picker *picker);

/* Picks what is addressed to it and the public chat that it hears, and sizes up the combat that it
 * sees. One of the next two follows. */
void message_picker_pick(struct message_picker *picker, const struct world *world,
                         struct listener listener);

/* Appends all of that to a growable array, as fields of a Frame. */
void message_picker_append_all(struct message_picker *picker, uint8_t **out);

/* Or queues what was picked, and leaves out other people's combat. */
void message_picker_queue(struct message_picker *picker, struct message_queue *queue);
