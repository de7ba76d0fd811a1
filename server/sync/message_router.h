/* The tick's messages: each is encoded once as a field of a Frame, and indexed by who hears it.
 * Nothing here changes while frames are built. */
#pragma once

#include <common/hash_map.h>

#include "entities.h"
#include "message_queue.h"

#define NO_MESSAGE UINT32_MAX
#define OTHER_CALLS_NAME "(other)"

enum {
    TOPIC_COUNT = TOPIC_CHAT + 1
};

struct encoded_message {
    uint32_t offset, size; /* in `fields` */
    uint32_t next;         /* with the same subject and topic */
    uint8_t level;         /* the farthest that hears it; 0 unless it is for observers */
    uint8_t label;
};

/* The messages for one entity's observers. */
struct subject_messages {
    uint32_t slot;
    uint32_t first[TOPIC_COUNT];
    uint8_t farthest_level;
};

/* What an observer would get of one subject, so that a melee can be declined without a look. */
struct subject_combat {
    uint64_t sizes[LEVEL_OVERVIEW]; /* from LEVEL_NEAR on */
};

/* Such a size is the bytes, plus this for each message, so that one addition totals both. */
#define COMBAT_SIZE_MESSAGE (UINT64_C(1) << 32)

static inline uint64_t combat_size_of(const struct encoded_message *message)
{
    return COMBAT_SIZE_MESSAGE + message->size;
}

struct message_router {
    const struct world_message *log;
    size_t count;
    bool has_nearby_chat;

    /* Growable arrays. */
    uint8_t *fields;
    struct encoded_message *encoded; /* by place in the log */
    struct subject_messages *subjects;
    struct subject_combat *combat; /* in step with the subjects */
    uint32_t *subject_places;      /* by slot; good where the flags have FLAG_MESSAGES */
    uint32_t *announcements;       /* to a whole scene or the world */

    /* The first names that calls had, since the start. */
    char *call_names[MAX_CALL_NAMES];
    struct hash_map *call_labels; /* points into that array */
};

/* Takes in the world's log. It reads nothing else of sync's, so it can run beside other work. */
void message_router_encode(struct message_router *router, const struct world *world);

/* After that and the entities' update: marks the messages' subjects in the dirty flags. */
void message_router_mark_subjects(const struct message_router *router, struct entities *entities);

void message_router_free(struct message_router *router);

/* Which of a Message's fields it has, read from its first tag. */
Sl__Message__BodyCase message_body_case(const struct world_message *message);

/* Free it with sl__message__free_unpacked(). */
Sl__Message *message_unpack(const struct world_message *message);

static inline struct bytes message_router_field(const struct message_router *router, size_t place)
{
    return (struct bytes){router->fields + router->encoded[place].offset,
                          router->encoded[place].size};
}
