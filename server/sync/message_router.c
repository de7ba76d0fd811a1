#include "message_router.h"

#include <proto/text.h>

#include "fields.h"

enum {
    MAX_CALL_LABEL_BYTES = 64
};

Sl__Message__BodyCase message_body_case(const struct world_message *message)
{
    return message->encoded.size ? message->encoded.data[0] >> 3 : SL__MESSAGE__BODY__NOT_SET;
}

/* Scripts choose the names, so only so many get a label of their own. */
static uint8_t label_of_call_name(struct message_router *router, const char *name)
{
    struct bytes key = text_key(name);
    char **entry = hash_map_find(router->call_labels, key);
    size_t count = hash_map_count(router->call_labels);
    if (!entry) {
        if (count == MAX_CALL_NAMES || key.size == 0 || key.size > MAX_CALL_LABEL_BYTES ||
            !text_is_printable(key) || strcmp(name, OTHER_CALLS_NAME) == 0)
            return LABEL_OTHER_CALL;
        entry = &router->call_names[count];
        *entry = copy_text(name);
        hash_map_add(&router->call_labels, key, entry);
    }
    return (uint8_t)(LABEL_FIRST_CALL + (entry - router->call_names));
}

static uint8_t label_of(struct message_router *router, const struct world_message *message)
{
    if (message->topic == TOPIC_COMBAT)
        return LABEL_COMBAT;
    if (message_body_case(message) != SL__MESSAGE__BODY_CALL)
        return message->is_refusal ? LABEL_REFUSAL : LABEL_CHAT;
    Sl__Message *call = message_unpack(message);
    uint8_t label = label_of_call_name(router, call->call->name);
    sl__message__free_unpacked(call, NULL);
    return label;
}

static struct subject_messages *messages_of_subject(struct message_router *router, uint32_t slot)
{
    uint32_t *place = &router->subject_places[slot];
    if (*place >= arrlenu(router->subjects) || router->subjects[*place].slot != slot) {
        *place = (uint32_t)arrlenu(router->subjects);
        arrput(router->subjects,
               ((struct subject_messages){.slot = slot, .first = {NO_MESSAGE, NO_MESSAGE}}));
        arrput(router->combat, (struct subject_combat){0});
    }
    return &router->subjects[*place];
}

static void index_by_subject(struct message_router *router, uint32_t place)
{
    const struct world_message *message = &router->log[place];
    struct encoded_message *encoded = &router->encoded[place];
    struct subject_messages *subject = messages_of_subject(router, message->subject_slot);
    encoded->level = message->level && message->level < LEVEL_FAR ? message->level : LEVEL_FAR;
    encoded->next = subject->first[message->topic];
    subject->first[message->topic] = place;
    subject->farthest_level = (uint8_t)larger(subject->farthest_level, encoded->level);
    router->has_nearby_chat |= message->topic == TOPIC_CHAT;
    for (uint32_t level = 1; message->topic == TOPIC_COMBAT && level <= encoded->level; level++)
        router->combat[subject - router->subjects].sizes[level - LEVEL_NEAR] +=
            combat_size_of(encoded);
}

void message_router_encode(struct message_router *router, const struct world *world)
{
    router->log = world_messages(world, &router->count);
    ARRAY_RECYCLE(router->fields);
    ARRAY_RECYCLE(router->encoded);
    ARRAY_RECYCLE(router->subjects);
    ARRAY_RECYCLE(router->combat);
    arrclear(router->announcements);
    router->has_nearby_chat = false;
    arrsetlen(router->encoded, router->count);
    ARRAY_COVER(router->subject_places, world_slot_limit(world));

    for (uint32_t place = 0; place < router->count; place++) {
        const struct world_message *message = &router->log[place];
        uint32_t offset = (uint32_t)arrlenu(router->fields);
        append_bytes_field(&router->fields, TAG_MESSAGE, message->encoded);
        router->encoded[place] = (struct encoded_message){
            .offset = offset,
            .size = (uint32_t)arrlenu(router->fields) - offset,
            .label = label_of(router, message),
        };
        if (message->onlookers == ONLOOKERS_OBSERVERS)
            index_by_subject(router, place);
        else if (message->onlookers != ONLOOKERS_NONE)
            arrput(router->announcements, place);
    }
}

/* A replica that is pending or changes level is looked at anyway, whatever its told level. */
void message_router_mark_subjects(const struct message_router *router, struct entities *entities)
{
    for (size_t i = 0; i < arrlenu(router->subjects); i++) {
        const struct subject_messages *subject = &router->subjects[i];
        uint32_t tracks = ((uint32_t)FLAG_TRACK << subject->farthest_level) - 1;
        entities->flags[subject->slot] |= (uint16_t)(FLAG_MESSAGES | FLAG_UNUSUAL | tracks);
    }
}

void message_router_free(struct message_router *router)
{
    arrfree(router->fields);
    arrfree(router->encoded);
    arrfree(router->subjects);
    arrfree(router->combat);
    arrfree(router->subject_places);
    arrfree(router->announcements);
    hash_map_clear(&router->call_labels, NULL);
    for (size_t i = 0; i < MAX_CALL_NAMES; i++)
        free(router->call_names[i]);
}

Sl__Message *message_unpack(const struct world_message *message)
{
    Sl__Message *unpacked = sl__message__unpack(NULL, message->encoded.size, message->encoded.data);
    if (!unpacked)
        abort_out_of_memory(); /* the world packed it, so nothing else can fail */
    return unpacked;
}
