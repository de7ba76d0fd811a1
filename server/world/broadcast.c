#include "broadcast.h"

static enum message_topic topic_of(const Sl__Message *message)
{
    switch (message->body_case) {
    case SL__MESSAGE__BODY_CAST:
    case SL__MESSAGE__BODY_DAMAGE:
    case SL__MESSAGE__BODY_HEAL:
    case SL__MESSAGE__BODY_DISPLACE:
    case SL__MESSAGE__BODY_DEATH:
        return TOPIC_COMBAT;
    default:
        return TOPIC_CHAT;
    }
}

static void append(const struct entity *subject, enum onlookers onlookers, enum detail detail,
                   const Sl__Message *message)
{
    struct world *world = world_of(subject);
    struct world_message entry = {
        .encoded.size = sl__message__get_packed_size(message),
        .topic = topic_of(message),
        .is_refusal = message->body_case == SL__MESSAGE__BODY_REFUSAL,
        .sender_id = message->body_case == SL__MESSAGE__BODY_CHAT ? subject->state.player_id : 0,
        .subject_slot = subject->state.slot,
        .onlookers = onlookers,
        .level = (uint8_t)detail,
    };
    sl__message__pack(message, arraddnptr(world->log.encoded, entry.encoded.size));
    arrput(world->log.messages, entry);
    world->totals.messages++;
}

void call_others(const struct entity *entity, enum detail detail, const Sl__Message *message)
{
    append(entity, ONLOOKERS_OBSERVERS, detail, message);
}

void call_all(const struct entity *entity, enum detail detail, const Sl__Message *message)
{
    call_others(entity, detail, message);
    also_tell(entity);
}

void call_self(const struct entity *entity, const Sl__Message *message)
{
    call_chosen(entity, message);
    also_tell(entity);
}

void call_scene(const struct entity *entity, const Sl__Message *message)
{
    append(entity, ONLOOKERS_SCENE, DETAIL_FAR, message);
    also_tell(entity); /* which may be in another scene by the end of the tick */
}

void call_world(const struct entity *entity, const Sl__Message *message)
{
    append(entity, ONLOOKERS_WORLD, DETAIL_FAR, message);
}

void call_chosen(const struct entity *entity, const Sl__Message *message)
{
    append(entity, ONLOOKERS_NONE, DETAIL_FAR, message);
}

void also_tell(const struct entity *listener)
{
    struct message_log *log = &world_of(listener)->log;
    struct world_message *last = &arrlast(log->messages);
    uint32_t player_id = listener->state.player_id;
    if (!player_id || (last->addressee_count > 0 && arrlast(log->addressee_ids) == player_id))
        return;
    arrput(log->addressee_ids, player_id);
    last->addressee_count++;
}

void message_log_withhold_combat(struct message_log *log, uint32_t player_id)
{
    size_t read = 0, kept = 0;
    for (size_t i = 0; i < arrlenu(log->messages); i++) {
        struct world_message *message = &log->messages[i];
        for (size_t end = read + message->addressee_count; read < end; read++) {
            if (message->topic == TOPIC_COMBAT && log->addressee_ids[read] == player_id)
                message->addressee_count--;
            else
                log->addressee_ids[kept++] = log->addressee_ids[read];
        }
    }
    arrsetlen(log->addressee_ids, kept);
}

void message_log_clear(struct message_log *log)
{
    arrclear(log->messages);
    arrclear(log->encoded);
    arrclear(log->addressee_ids);
}

void message_log_finish(struct message_log *log)
{
    size_t encoded_at = 0, addressee_at = 0;
    for (size_t i = 0; i < arrlenu(log->messages); i++) {
        struct world_message *message = &log->messages[i];
        message->encoded.data = &log->encoded[encoded_at];
        encoded_at += message->encoded.size;
        if (message->addressee_count > 0)
            message->addressee_ids = &log->addressee_ids[addressee_at];
        addressee_at += message->addressee_count;
    }
}

void message_log_free(struct message_log *log)
{
    arrfree(log->messages);
    arrfree(log->encoded);
    arrfree(log->addressee_ids);
}
