#include "relay.h"

#include <xxhash.h>

#include <common/array.h>
#include <session/moderation.h>
#include <world/view.h>

#include "group_events.h"

/* What a line of chat needs to find its listeners. */
struct member {
    char name[MAX_NAME_BYTES + 1];
    uint32_t party_id;
    char *guild;
    uint32_t *self_and_friend_ids; /* a growable array */
};

static void free_member(void *value)
{
    struct member *member = value;
    if (!member)
        return;
    free(member->guild);
    arrfree(member->self_and_friend_ids);
    free(member);
}

static void set_groups(struct member *member, uint32_t player_id, uint32_t party_id,
                       const char *guild)
{
    member->party_id = party_id;
    free(member->guild);
    member->guild = copy_text(guild);
    arrclear(member->self_and_friend_ids);
    arrput(member->self_and_friend_ids, player_id);
}

void relay_forget_player(struct cluster *cluster, uint32_t player_id)
{
    free_member(hash_map_remove(&cluster->members, KEY_OF(player_id)));
}

void relay_free(struct cluster *cluster)
{
    hash_map_clear(&cluster->members, free_member);
}

static void deliver(const struct cluster *cluster, Sl__Delivery *delivery)
{
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_DELIVERY;
    command.delivery = delivery;
    queue_command(cluster, &command);
}

static void publish(const struct cluster *cluster, Sl__Delivery *chat)
{
    Sl__BusMessage message = SL__BUS_MESSAGE__INIT;
    message.chat = chat;
    bus_send(cluster->bus, &message);
}

static void send_hint(struct cluster *cluster)
{
    Sl__BusMessage message = SL__BUS_MESSAGE__INIT;
    message.look_again = true;
    if (bus_status(cluster->bus).is_connected) /* a late hint is of no use */
        bus_send(cluster->bus, &message);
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
    struct member *member = hash_map_find(cluster->members, KEY_OF(groups->player_id));
    if (!member || !groups->membership)
        return;
    set_groups(member, groups->player_id, groups->membership->party_id, groups->membership->guild);
    for (size_t i = 0; i < groups->n_friend_ids; i++)
        arrput(member->self_and_friend_ids, groups->friend_ids[i]);

    Sl__Command command = SL__COMMAND__INIT;
    command.player_id = groups->player_id;
    command.body_case = SL__COMMAND__BODY_MEMBERSHIP;
    command.membership = groups->membership;
    queue_command(cluster, &command);
}

static void apply_moderation(struct sessions *sessions, const Sl__ClusterEvent__Moderation *order)
{
    const char *note = *order->note ? order->note : NULL;
    if (order->action == SL__CLUSTER_EVENT__MODERATION__ACTION__KICK)
        moderation_kick(sessions, order->name, note);
    else if (order->action == SL__CLUSTER_EVENT__MODERATION__ACTION__BAN)
        moderation_ban(sessions, order->name, order->until_unix_s, note);
    else
        moderation_mute(sessions, order->name, order->until_unix_s);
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

static void apply_event(struct cluster *cluster, const Sl__ClusterEvent *event)
{
    switch (event->body_case) {
    case SL__CLUSTER_EVENT__BODY_GROUPS:
        apply_groups(cluster, event->groups);
        break;
    case SL__CLUSTER_EVENT__BODY_NOTICE:
        deliver(cluster, event->notice);
        break;
    case SL__CLUSTER_EVENT__BODY_WHISPER: /* its listener may have come here meanwhile */
        deliver(cluster, event->whisper);
        publish(cluster, event->whisper);
        break;
    case SL__CLUSTER_EVENT__BODY_ORDER:
        apply_order(cluster, event);
        break;
    case SL__CLUSTER_EVENT__BODY_MODERATION:
        if (event->done_by_node_id != cluster->node_id)
            apply_moderation(cluster->parts.sessions, event->moderation);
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

/* A node's journal should not hold the whispers of players on other nodes. */
static bool may_have_listener(const struct cluster *cluster, const Sl__Delivery *chat)
{
    for (size_t i = 0; i < chat->n_player_ids; i++)
        if (hash_map_find(cluster->members, KEY_OF(chat->player_ids[i])))
            return true;
    return chat->n_player_ids == 0;
}

static void read_bus(struct cluster *cluster)
{
    uint8_t *messages = bus_take(cluster->bus);
    struct bytes rest = {messages, arrlenu(messages)}, packed;
    while (frame_take(&rest, SIZE_MAX, &packed) == FRAME_READY) {
        const Sl__BusMessage *message =
            arena_unpack(&cluster->arena, &sl__bus_message__descriptor, packed);
        if (message && message->chat && may_have_listener(cluster, message->chat))
            deliver(cluster, message->chat);
        if (message && message->look_again)
            event_log_look_again(cluster->event_log);
    }
    arrfree(messages);
}

void relay_gather_commands(struct cluster *cluster)
{
    bool has_written;
    apply_events(cluster, event_log_take(cluster->event_log, &has_written));
    if (has_written)
        send_hint(cluster);
    read_bus(cluster);
}

/* ---- Commands going out ---- */

void relay_share_event(struct cluster *cluster, Sl__ClusterEvent *event)
{
    if (event->body_case == SL__CLUSTER_EVENT__BODY_ORDER &&
        event->order->body_case == SL__ORDER__BODY_RELOAD)
        note_reload(cluster, event->order->reload);
    event->done_by_node_id = cluster->node_id;
    Sl__ClusterRequest request = SL__CLUSTER_REQUEST__INIT;
    request.body_case = SL__CLUSTER_REQUEST__BODY_EVENT;
    request.event = event;
    event_log_request(cluster->event_log, &request);
}

static void ask_database(struct cluster *cluster, const Sl__Command *command)
{
    Sl__ClusterRequest request = SL__CLUSTER_REQUEST__INIT;
    request.body_case = SL__CLUSTER_REQUEST__BODY_COMMAND;
    request.command = (Sl__Command *)command;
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
    relay_forget_player(cluster, record.player_id);
    struct member *member = allocate_zeroed(1, sizeof *member);
    snprintf(member->name, sizeof member->name, "%s", record.name);
    set_groups(member, record.player_id, record.party_id, record.guild);
    for (size_t i = 0; i < record.n_friends; i++)
        arrput(member->self_and_friend_ids, record.friends[i]->player_id);
    hash_map_add(&cluster->members, KEY_OF(record.player_id), member);

    Sl__Command join = *command;
    record.n_friends = 0;
    join.join = &record;
    queue_command(cluster, &join);
    ask_database(cluster, &join);
    cluster->arrival_count += record.carried != NULL;
}

static void say_to_group(struct cluster *cluster, const Sl__Command *command,
                         const struct member *speaker)
{
    const Sl__SayIntent *say = command->intent->say;
    Sl__Delivery delivery = SL__DELIVERY__INIT;
    delivery.to_world = say->scope == SL__SCOPE__SCOPE_WORLD;
    if (say->scope == SL__SCOPE__SCOPE_PARTY) {
        delivery.party_id = speaker->party_id;
    } else if (say->scope == SL__SCOPE__SCOPE_GUILD) {
        delivery.guild = speaker->guild;
    } else if (say->scope == SL__SCOPE__SCOPE_FRIENDS) {
        delivery.n_player_ids = arrlenu(speaker->self_and_friend_ids);
        delivery.player_ids = speaker->self_and_friend_ids;
    }
    if (!delivery.to_world && !delivery.party_id && !*delivery.guild && !delivery.n_player_ids) {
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
    delivery.message = &message;
    delivery.sender_id = command->player_id;
    publish(cluster, &delivery);

    /* An entity's id means something only on its own node. */
    const struct entity_state *entity = world_find_player(cluster->parts.world, command->player_id);
    chat.speaker_id = entity ? entity->id : 0;
    deliver(cluster, &delivery);
    free(chat.text);
}

static bool is_on_this_node(const struct cluster *cluster, struct bytes name)
{
    char *text = text_from_bytes(name);
    const struct entity_state *entity = world_find_name(cluster->parts.world, text);
    free(text);
    return entity && hash_map_find(cluster->members, KEY_OF(entity->player_id));
}

static bool take_chat(struct cluster *cluster, const Sl__Command *command)
{
    const Sl__SayIntent *say = command->intent->say;
    const struct member *speaker = hash_map_find(cluster->members, KEY_OF(command->player_id));
    if (!speaker || say->scope == SL__SCOPE__SCOPE_NEAR || say->scope == SL__SCOPE__SCOPE_SCENE)
        return false;
    if (say->scope != SL__SCOPE__SCOPE_WHISPER)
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
        relay_forget_player(cluster, command->player_id);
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
