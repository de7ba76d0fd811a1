#include "admission.h"

#include <stdio.h>

#include "fields.h"

/* How much may wait, beyond what the next frame takes. Combat is counted apart from the rest. */
enum {
    PUBLIC_CHAT_BYTES = SYNC_MAX_QUEUE_BYTES / 4,
    PRIVATE_CHAT_BYTES = SYNC_MAX_QUEUE_BYTES / 2,
    COMBAT_BYTES = SYNC_MAX_QUEUE_BYTES / 4,
};

enum {
    RECENT_CLIENTS = 1024
};

static struct sync_client *client_of(const struct sync *sync, uint32_t player_id)
{
    return hash_map_find(sync->players, KEY_OF(player_id));
}

static size_t waiting_bytes(const struct sync_client *client)
{
    return client->queue.bytes + client->addressed_bytes;
}

static size_t waiting_combat_bytes(const struct sync_client *client)
{
    return client->queue.combat_bytes + client->addressed_combat_bytes;
}

static bool is_within(const struct sync_client *client, size_t bytes, size_t limit_bytes)
{
    return bytes <= limit_bytes ||
           (!client->blocked && bytes <= limit_bytes + client_room_bytes(client));
}

size_t admission_public_chat_bytes(const struct sync_client *client, size_t room_bytes)
{
    size_t limit_bytes = PUBLIC_CHAT_BYTES + room_bytes;
    return limit_bytes - smaller(limit_bytes, client->queue.bytes - client->queue.combat_bytes);
}

static void address(struct sync *sync, struct sync_client *client, uint32_t place)
{
    const struct encoded_message *encoded = &sync->router.encoded[place];
    if (encoded->label != LABEL_REFUSAL &&
        !is_within(client, waiting_bytes(client) + encoded->size, SYNC_MAX_QUEUE_BYTES)) {
        sync->dropped_count++;
        client->has_overflowed |= client->blocked && client->blocked_ticks >= sync->config.tick_hz;
        return;
    }
    arrput(client->addressed, place);
    client->addressed_bytes += encoded->size;
    client->addressed_combat_bytes += encoded->label == LABEL_COMBAT ? encoded->size : 0;
}

/* ---- Combat ---- */

static void add_health_change(const Sl__HealthChange *change, uint32_t own_id, uint64_t *taken,
                              uint64_t *given)
{
    *taken += change->subject_id == own_id ? change->amount : 0;
    *given += change->source_id == own_id ? change->amount : 0;
}

/* False for the one message that a summary cannot stand for: the player's own death. */
static bool add_to_summary(struct sync_client *client, const Sl__Message *message, uint32_t own_id)
{
    Sl__CombatSummary *summary = &client->combat_summary;
    if (message->body_case == SL__MESSAGE__BODY_DEATH && message->death->subject_id == own_id)
        return false;
    if (message->body_case == SL__MESSAGE__BODY_DAMAGE)
        add_health_change(message->damage, own_id, &summary->damage_taken, &summary->damage_dealt);
    if (message->body_case == SL__MESSAGE__BODY_HEAL)
        add_health_change(message->heal, own_id, &summary->healing_taken, &summary->healing_given);
    summary->kill_count += message->body_case == SL__MESSAGE__BODY_DEATH;
    summary->message_count++;
    client->owed_fields |= OWN_COMBAT_SUMMARY;
    return true;
}

static void address_combat(struct sync *sync, struct sync_client *client, uint32_t place)
{
    size_t bytes = waiting_combat_bytes(client) + sync->router.encoded[place].size;
    if (is_within(client, bytes, COMBAT_BYTES)) {
        address(sync, client, place);
        return;
    }
    const struct entity_state *own = world_find_player(sync->world, client->player_id);
    Sl__Message *message = message_unpack(&sync->router.log[place]);
    if (add_to_summary(client, message, own ? own->id : client->replicas.own_id))
        sync->summed_count++;
    else
        address(sync, client, place);
    sl__message__free_unpacked(message, NULL);
}

/* ---- What one player sends to others ---- */

void admission_queue_refusal(struct sync *sync, struct sync_client *client,
                             const Sl__Refusal *refusal)
{
    Sl__Message message = SL__MESSAGE__INIT;
    message.body_case = SL__MESSAGE__BODY_REFUSAL;
    message.refusal = (Sl__Refusal *)refusal;
    uint8_t *field = NULL;
    append_message_field(&field, TAG_MESSAGE, &message.base);
    sync->dropped_count +=
        !message_queue_add(&client->queue, LABEL_REFUSAL, (struct bytes){field, arrlenu(field)});
    arrfree(field);
}

struct delivery {
    size_t made_count, missed_count;
    uint32_t missed_player_id; /* one of them */
};

static void push_back(struct sync *sync, struct sync_client *sender,
                      const struct world_message *message, struct delivery delivery)
{
    Sl__Refusal refusal = SL__REFUSAL__INIT;
    refusal.cause = SL__REFUSAL__CAUSE__RECEIVER_BUSY;
    refusal.action = message_body_case(message) == SL__MESSAGE__BODY_CHAT
                         ? SL__INTENT__ACTION_SAY
                         : SL__INTENT__ACTION_SOCIAL;
    const struct entity_state *missed = world_find_player(sync->world, delivery.missed_player_id);
    if (missed)
        refusal.name = (char *)missed->name;
    char detail[80];
    size_t count = delivery.made_count + delivery.missed_count;
    snprintf(detail, sizeof detail, "%zu of %zu did not get it", delivery.missed_count, count);
    if (count > 1)
        refusal.detail = detail;
    admission_queue_refusal(sync, sender, &refusal);
}

/* One member with a full queue must not silence a group, so the others still get the message. The
 * sender gets its own copy unless nobody else did. */
static void address_from_player(struct sync *sync, uint32_t place)
{
    const struct world_message *message = &sync->router.log[place];
    struct delivery delivery = {0};
    bool has_own_copy = false;
    for (size_t i = 0; i < message->addressee_count; i++) {
        struct sync_client *client = client_of(sync, message->addressee_ids[i]);
        if (!client)
            continue;
        size_t chat_bytes =
            waiting_bytes(client) - waiting_combat_bytes(client) + sync->router.encoded[place].size;
        if (client->player_id == message->sender_id) {
            has_own_copy = true;
        } else if (is_within(client, chat_bytes, PRIVATE_CHAT_BYTES)) {
            address(sync, client, place);
            delivery.made_count++;
        } else {
            delivery.missed_player_id = client->player_id;
            delivery.missed_count++;
        }
    }

    struct sync_client *sender = client_of(sync, message->sender_id);
    sync->refused_count += delivery.missed_count;
    if (sender && has_own_copy && (delivery.made_count || !delivery.missed_count))
        address(sync, sender, place);
    if (sender && delivery.missed_count)
        push_back(sync, sender, message, delivery);
}

/* In a melee the same players are addressed many times a tick, and the map is slow to reach. */
struct recent_clients {
    uint32_t player_ids[RECENT_CLIENTS];
    struct sync_client *clients[RECENT_CLIENTS];
};

static struct sync_client *recent_client_of(struct recent_clients *recent, const struct sync *sync,
                                            uint32_t player_id)
{
    size_t at = player_id % RECENT_CLIENTS;
    if (recent->player_ids[at] != player_id) {
        recent->player_ids[at] = player_id;
        recent->clients[at] = client_of(sync, player_id);
    }
    return recent->clients[at];
}

void admission_address_messages(struct sync *sync)
{
    struct recent_clients recent = {0};
    for (uint32_t place = 0; place < sync->router.count; place++) {
        const struct world_message *message = &sync->router.log[place];
        if (message->sender_id && message->topic != TOPIC_COMBAT) {
            address_from_player(sync, place);
            continue;
        }
        for (size_t i = 0; i < message->addressee_count; i++) {
            struct sync_client *client = recent_client_of(&recent, sync, message->addressee_ids[i]);
            if (client && message->topic == TOPIC_COMBAT)
                address_combat(sync, client, place);
            else if (client)
                address(sync, client, place);
        }
    }
}
