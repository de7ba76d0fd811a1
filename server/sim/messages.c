#include <sim/messages.h>

static void append(struct sim *sim, uint32_t subject_slot, enum onlookers onlookers,
                   enum detail detail, struct message message)
{
    struct world_message entry = {
        .encoded.size = protobuf_c_message_get_packed_size(message.body),
        .topic = message.topic,
        .is_refusal = message.is_refusal,
        .sender_id = message.sender_id,
        .subject_slot = subject_slot,
        .onlookers = onlookers,
        .level = (uint8_t)detail,
    };
    protobuf_c_message_pack(message.body, arraddnptr(sim->log.encoded, entry.encoded.size));
    arrput(sim->log.messages, entry);
    sim->totals.messages++;
}

void call_others(const struct entity *entity, enum detail detail, struct message message)
{
    append(sim_of(entity), entity->state.slot, ONLOOKERS_OBSERVERS, detail, message);
}

void call_all(const struct entity *entity, enum detail detail, struct message message)
{
    call_others(entity, detail, message);
    also_tell(sim_of(entity), entity->state.player_id);
}

void call_scene(const struct entity *entity, struct message message)
{
    append(sim_of(entity), entity->state.slot, ONLOOKERS_SCENE, DETAIL_FAR, message);
    /* The entity may be in another scene by the end of the tick. */
    also_tell(sim_of(entity), entity->state.player_id);
}

void call_world(struct sim *sim, struct message message)
{
    append(sim, NO_SLOT, ONLOOKERS_WORLD, DETAIL_FAR, message);
}

void call_chosen(struct sim *sim, struct message message)
{
    append(sim, NO_SLOT, ONLOOKERS_NONE, DETAIL_FAR, message);
}

void also_tell(struct sim *sim, uint32_t player_id)
{
    struct message_log *log = &sim->log;
    struct world_message *last = &arrlast(log->messages);
    if (!player_id || (last->addressee_count > 0 && arrlast(log->addressee_ids) == player_id))
        return;
    arrput(log->addressee_ids, player_id);
    last->addressee_count++;
}

void messages_withhold(struct sim *sim, enum message_topic topic, uint32_t player_id)
{
    struct message_log *log = &sim->log;
    size_t read = 0, kept = 0;
    for (size_t i = 0; i < arrlenu(log->messages); i++) {
        struct world_message *message = &log->messages[i];
        for (size_t end = read + message->addressee_count; read < end; read++) {
            if (message->topic == topic && log->addressee_ids[read] == player_id)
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
