#include "relay.h"

#include <xxhash.h>

#include <common/array.h>
#include <world/view.h>

#include "group_events.h"
#include "hand_offs.h"
#include "members.h"
#include "moderation_relay.h"

static void deliver(const struct cluster *cluster, Sl__Delivery *delivery)
{
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_DELIVERY;
    command.delivery = delivery;
    queue_command(cluster, &command);
}

static void publish(const struct cluster *cluster, struct topic topic, Sl__Delivery *chat)
{
    Sl__BusMessage message = SL__BUS_MESSAGE__INIT;
    message.chat = chat;
    bus_send(cluster->bus, topic, &message);
}

void relay_send_hint(struct cluster *cluster, bool has_new_events, bool has_moved_scenes)
{
    Sl__BusMessage message = SL__BUS_MESSAGE__INIT;
    message.has_new_events = has_new_events;
    message.has_moved_scenes = has_moved_scenes;
    if (bus_status(cluster->bus).is_connected) /* a late hint is of no use */
        bus_send(cluster->bus, TOPIC_OF_ALL, &message);
}

/* ---- Scripts ---- */

static uint64_t add_script(uint64_t hash, const char *name, const void *source, size_t size)
{
    return XXH64(source, size, XXH64(name, strlen(name), hash));
}

uint64_t relay_hash_scripts(const struct script *scripts, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = add_script(hash, scripts[i].name, scripts[i].source, scripts[i].size);
    return hash;
}

static void note_reload(struct cluster *cluster, const Sl__Scripts *reload)
{
    cluster->scripts_hash = 0;
    for (size_t i = 0; i < reload->n_scripts; i++) {
        const Sl__Scripts__Script *script = reload->scripts[i];
        cluster->scripts_hash = add_script(cluster->scripts_hash, script->name, script->source.data,
                                           script->source.len);
    }
}

/* ---- Events coming in ---- */

static void apply_groups(struct cluster *cluster, const Sl__ClusterEvent__Groups *groups)
{
    struct member *member = members_find(cluster, groups->player_id);
    if (!member || !groups->membership)
        return;
    members_set_groups(cluster, member, groups);

    Sl__Command command = SL__COMMAND__INIT;
    command.player_id = groups->player_id;
    command.body_case = SL__COMMAND__BODY_MEMBERSHIP;
    command.membership = groups->membership;
    queue_command(cluster, &command);
}

/* The node that sent a reload does it again if another has come between, so that after two at once
 * every node runs the one that was written last. */
static void apply_order(struct cluster *cluster, const Sl__ClusterEvent *event)
{
    bool is_ours = event->done_by_node_id == cluster->node_id;
    uint64_t old_hash = cluster->scripts_hash;
    if (event->order->body_case == SL__ORDER__BODY_RELOAD)
        note_reload(cluster, event->order->reload);
    if (is_ours && cluster->scripts_hash == old_hash)
        return;
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_ORDER;
    command.order = event->order;
    queue_command(cluster, &command);
}

/* Its listener may have come here meanwhile. */
static void send_whisper(struct cluster *cluster, Sl__Delivery *whisper)
{
    if (members_find(cluster, whisper->player_ids[0]))
        deliver(cluster, whisper);
    else
        publish(cluster, topic_of_player(whisper->player_ids[0]), whisper);
}

static void apply_event(struct cluster *cluster, const Sl__ClusterEvent *event)
{
    switch (event->body_case) {
    case SL__CLUSTER_EVENT__BODY_GROUPS:
        apply_groups(cluster, event->groups);
        break;
    case SL__CLUSTER_EVENT__BODY_NOTICE:
        deliver(cluster, event->notice);
        break;
    case SL__CLUSTER_EVENT__BODY_WHISPER:
        send_whisper(cluster, event->whisper);
        break;
    case SL__CLUSTER_EVENT__BODY_INSTANCE:
        hand_off_to_instance(cluster, event->instance);
        break;
    case SL__CLUSTER_EVENT__BODY_ORDER:
        apply_order(cluster, event);
        break;
    case SL__CLUSTER_EVENT__BODY_MODERATION:
        moderation_relay_apply(cluster, event);
        break;
    case SL__CLUSTER_EVENT__BODY_NEXT_ID:
        cluster->last_event_id = event->next_id;
        break;
    default:
        break;
    }
}

/* Takes over the array. */
static void apply_events(struct cluster *cluster, uint8_t *events)
{
    struct bytes rest = {events, arrlenu(events)}, packed;
    while (frame_take(&rest, SIZE_MAX, &packed) == FRAME_READY) {
        const Sl__ClusterEvent *event =
            arena_unpack(&cluster->arena, &sl__cluster_event__descriptor, packed);
        if (event)
            apply_event(cluster, event);
    }
    arrfree(events);
}

static void read_bus(struct cluster *cluster)
{
    uint8_t *messages = bus_take(cluster->bus);
    struct bytes rest = {messages, arrlenu(messages)}, packed;
    while (frame_take(&rest, SIZE_MAX, &packed) == FRAME_READY) {
        const Sl__BusMessage *message =
            arena_unpack(&cluster->arena, &sl__bus_message__descriptor, packed);
        if (message && message->chat)
            deliver(cluster, message->chat);
        if (message && message->has_new_events)
            event_log_look_again(cluster->event_log);
        if (message && message->has_moved_scenes)
            lease_look_again(cluster->lease);
    }
    arrfree(messages);
}

void relay_gather_commands(struct cluster *cluster)
{
    bool has_written;
    apply_events(cluster, event_log_take(cluster->event_log, &has_written));
    if (has_written)
        relay_send_hint(cluster, true, false);
    read_bus(cluster);
}

/* ---- Commands going out ---- */

void relay_share_order(struct cluster *cluster, const Sl__Order *order)
{
    if (order->body_case == SL__ORDER__BODY_RELOAD)
        note_reload(cluster, order->reload);
    Sl__ClusterEvent event = SL__CLUSTER_EVENT__INIT;
    event.body_case = SL__CLUSTER_EVENT__BODY_ORDER;
    event.order = (Sl__Order *)order;
    event_log_share(cluster->event_log, &event);
}

static void ask_database(struct cluster *cluster, const Sl__Command *command)
{
    Sl__ClusterRequest request = SL__CLUSTER_REQUEST__INIT;
    request.body_case = SL__CLUSTER_REQUEST__BODY_COMMAND;
    request.command = (Sl__Command *)command;
    struct member *member = members_find(cluster, command->player_id);
    request.player_name = member ? member->name : NULL;
    event_log_request(cluster->event_log, &request);
}

static void refuse(struct cluster *cluster, const Sl__Command *command, Sl__Refusal__Cause cause)
{
    uint8_t *events = NULL;
    group_frame_refusal(&events, command, cause);
    apply_events(cluster, events);
}

static void ask_database_for_player(struct cluster *cluster, const Sl__Command *command)
{
    if (event_log_is_backed_up(cluster->event_log))
        refuse(cluster, command, SL__REFUSAL__CAUSE__STORAGE_BUSY);
    else
        ask_database(cluster, command);
}

/* The world is not told of friends, since its list would go stale. */
static void take_join(struct cluster *cluster, const Sl__Command *command)
{
    Sl__PlayerRecord record = *command->join;
    members_add(cluster, &record);
    Sl__Command join = *command;
    record.n_friends = 0;
    join.join = &record;
    queue_command(cluster, &join);
    ask_database(cluster, &join);
    cluster->arrival_count += record.carried != NULL;
    moderation_relay_note_arrival(cluster, &record);
}

/* Sends it to the other nodes that have listeners, and leaves it addressed to all of them. */
static void publish_to_group(struct cluster *cluster, const struct member *speaker,
                             Sl__Delivery *delivery)
{
    Sl__Scope scope = delivery->message->chat->scope;
    if (scope == SL__SCOPE__SCOPE_WORLD) {
        delivery->to_world = true;
        publish(cluster, TOPIC_OF_ALL, delivery);
    } else if (scope == SL__SCOPE__SCOPE_PARTY) {
        delivery->party_id = speaker->party_id;
        publish(cluster, topic_of_party(speaker->party_id), delivery);
    } else if (scope == SL__SCOPE__SCOPE_GUILD) {
        delivery->guild = speaker->guild;
        publish(cluster, topic_of_guild(speaker->guild), delivery);
    } else {
        Sl__Delivery to_one = *delivery;
        to_one.n_player_ids = 1;
        arrput(delivery->player_ids, speaker->id);
        for (size_t i = 0; i < arrlenu(speaker->friend_ids); i++) {
            to_one.player_ids = &speaker->friend_ids[i];
            if (members_find(cluster, speaker->friend_ids[i]))
                arrput(delivery->player_ids, speaker->friend_ids[i]);
            else
                publish(cluster, topic_of_player(speaker->friend_ids[i]), &to_one);
        }
        delivery->n_player_ids = arrlenu(delivery->player_ids);
    }
}

static void say_to_group(struct cluster *cluster, const Sl__Command *command,
                         const struct member *speaker)
{
    const Sl__SayIntent *say = command->intent->say;
    if ((say->scope == SL__SCOPE__SCOPE_PARTY && !speaker->party_id) ||
        (say->scope == SL__SCOPE__SCOPE_GUILD && !*speaker->guild)) {
        refuse(cluster, command, SL__REFUSAL__CAUSE__NOT_A_MEMBER);
        return;
    }
    Sl__Chat chat = SL__CHAT__INIT;
    chat.speaker_name = (char *)speaker->name;
    chat.scope = say->scope;
    chat.text = text_from_bytes(bytes_of_field(say->text));
    Sl__Message message = SL__MESSAGE__INIT;
    message.body_case = SL__MESSAGE__BODY_CHAT;
    message.chat = &chat;
    Sl__Delivery delivery = SL__DELIVERY__INIT;
    delivery.message = &message;
    delivery.sender_id = speaker->id;
    publish_to_group(cluster, speaker, &delivery);

    /* An entity's id means something only on its own node. */
    const struct entity_state *entity = world_find_player(cluster->parts.world, speaker->id);
    chat.speaker_id = entity ? entity->id : 0;
    deliver(cluster, &delivery);
    arrfree(delivery.player_ids);
    free(chat.text);
}

static bool is_on_this_node(const struct cluster *cluster, struct bytes name)
{
    char *text = text_from_bytes(name);
    const struct entity_state *entity = world_find_name(cluster->parts.world, text);
    free(text);
    return entity && members_find(cluster, entity->player_id);
}

static bool take_chat(struct cluster *cluster, const Sl__Command *command)
{
    const Sl__SayIntent *say = command->intent->say;
    const struct member *speaker = members_find(cluster, command->player_id);
    bool is_for_group =
        say->scope == SL__SCOPE__SCOPE_WORLD || say->scope == SL__SCOPE__SCOPE_PARTY ||
        say->scope == SL__SCOPE__SCOPE_GUILD || say->scope == SL__SCOPE__SCOPE_FRIENDS;
    if (!speaker || (!is_for_group && say->scope != SL__SCOPE__SCOPE_WHISPER))
        return false;
    if (is_for_group)
        say_to_group(cluster, command, speaker);
    else if (is_on_this_node(cluster, bytes_of_field(say->to_name)))
        return false;
    else
        ask_database_for_player(cluster, command);
    return true;
}

bool relay_take_command(struct cluster *cluster, const Sl__Command *command)
{
    if (command->body_case == SL__COMMAND__BODY_JOIN) {
        take_join(cluster, command);
        return true;
    }
    if (command->body_case == SL__COMMAND__BODY_LEAVE) {
        members_remove(cluster, command->player_id);
        ask_database(cluster, command);
    }
    if (command->body_case != SL__COMMAND__BODY_INTENT)
        return false;
    if (command->intent->action_case == SL__INTENT__ACTION_SOCIAL) {
        ask_database_for_player(cluster, command);
        return true;
    }
    return command->intent->action_case == SL__INTENT__ACTION_SAY && take_chat(cluster, command);
}
