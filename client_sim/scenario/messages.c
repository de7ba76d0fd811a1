#include "messages.h"

#include <strings.h>

#include <common/array.h>

#include "facts.h"
#include "stage.h"

/* clang-format off */
static const struct key SIGHT_KEYS[] = {{"of", &SUBJECT}, {0}};
static const struct key CAST_KEYS[] = {
    {"of", &SUBJECT, "caster_id"}, {"skill", &SKILL, "skill_id"}, {"at", &SUBJECT, "target_id"},
    {"x", &COORDINATE, "aim"}, {"y", &COORDINATE, "aim"}, {0}};
static const struct key HEALTH_KEYS[] = {
    {"of", &SUBJECT, "subject_id"}, {"amount", &COUNT, "amount"}, {"hp", &COUNT, "hp_left"},
    {"by", &SUBJECT, "source_id"}, {0}};
static const struct key DISPLACE_KEYS[] = {
    {"of", &SUBJECT, "subject_id"}, {"cause", &DISPLACE_CAUSE, "cause"},
    {"x", &COORDINATE, "to"}, {"y", &COORDINATE, "to"}, {0}};
static const struct key DEATH_KEYS[] = {
    {"of", &SUBJECT, "subject_id"}, {"by", &SUBJECT, "killer_id"}, {0}};
static const struct key CHAT_KEYS[] = {
    {"of", &SUBJECT, "speaker_name"}, {"scope", &ANY_SCOPE, "scope"}, {"text", &TEXT, "text"}, {0}};
static const struct key CALL_KEYS[] = {
    {"of", &SUBJECT, "caller_id"}, {"name", &TEXT, "name"}, {"payload", &TEXT, "payload"}, {0}};
static const struct key REFUSAL_KEYS[] = {
    {"of", &SUBJECT}, {"cause", &REFUSAL_CAUSE, "cause"}, {"skill", &SKILL, "skill_id"}, {0}};
static const struct key SOCIAL_KEYS[] = {
    {"of", &SUBJECT, "player_name"}, {"event", &SOCIAL_EVENT, "event"}, {"group", &GROUP, "group"},
    {"guild", &GROUP_NAME, "guild_name"}, {0}};

const struct message_kind MESSAGE_KINDS[] = {
    {"enter", SIGHT_KEYS},
    {"leave", SIGHT_KEYS},
    {"cast", CAST_KEYS, .is_combat = true},
    {"damage", HEALTH_KEYS, .is_combat = true},
    {"heal", HEALTH_KEYS, .is_combat = true},
    {"displace", DISPLACE_KEYS, .is_combat = true},
    {"death", DEATH_KEYS, .is_combat = true},
    {"refusal", REFUSAL_KEYS, .is_combat = true},
    {"chat", CHAT_KEYS},
    {"call", CALL_KEYS},
    {"social", SOCIAL_KEYS},
    {0},
};
/* clang-format on */

const struct message_kind *message_kind_named(const char *name)
{
    for (const struct message_kind *kind = MESSAGE_KINDS; kind->name; kind++)
        if (strcasecmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

static void keep(struct player *player, const struct message_kind *kind, json_t *facts)
{
    if (!json_object_get(facts, "of"))
        json_object_set_new(facts, "of", json_string(player->name));
    arrput(player->inbox, ((struct message){kind, player->stage->tick, facts}));
}

static void keep_sighting(struct player *player, const char *kind, uint32_t id)
{
    keep(player, message_kind_named(kind), json_pack("{s:I}", "of", (json_int_t)id));
}

static void on_enter(void *player, uint32_t id)
{
    keep_sighting(player, "enter", id);
}

static void on_leave(void *player, uint32_t id)
{
    keep_sighting(player, "leave", id);
}

static void on_message(void *player, const Sl__Message *message)
{
    const ProtobufCFieldDescriptor *body =
        protobuf_c_message_descriptor_get_field(&sl__message__descriptor, message->body_case);
    const struct message_kind *kind = body ? message_kind_named(body->name) : NULL;
    if (!kind)
        return;
    /* The bodies share one place in a union. */
    json_t *facts = facts_of_message(kind->keys, (const ProtobufCMessage *)message->cast);
    if (message->body_case == SL__MESSAGE__BODY_REFUSAL &&
        message->refusal->action != SL__INTENT__ACTION_CAST)
        json_object_del(facts, "skill");
    keep(player, kind, facts);
}

struct mirror_listener inbox_listener(struct player *player)
{
    return (struct mirror_listener){
        .context = player, .entered = on_enter, .left = on_leave, .message = on_message};
}

/* NULL for an id that stands for nothing. */
static const char *name_of_id(const struct stage *stage, const struct key *key, size_t id)
{
    const struct definition *skills = stage->script->lists[LIST_SKILLS];
    if (key->type == &SKILL)
        return id < arrlenu(skills) ? skills[id].name : NULL;
    return id ? truth_name_of_id(&stage->truth, (uint32_t)id) : NULL;
}

static void name_ids(const struct stage *stage, const struct message *message)
{
    for (const struct key *key = message->kind->keys; key->name; key++) {
        const json_t *id = json_object_get(message->facts, key->name);
        if (!value_type_is_name(key->type) || !json_is_integer(id))
            continue;
        const char *name = name_of_id(stage, key, (size_t)json_integer_value(id));
        json_object_set_new(message->facts, key->name, json_string(name ? name : ""));
    }
}

void inbox_name_ids(struct player *player)
{
    for (size_t i = arrlenu(player->inbox); i && player->inbox[i - 1].tick == player->stage->tick;
         i--)
        name_ids(player->stage, &player->inbox[i - 1]);
}

void inbox_clear(struct player *player)
{
    for (size_t i = 0; i < arrlenu(player->inbox); i++)
        json_decref(player->inbox[i].facts);
    arrclear(player->inbox);
}

bool message_is_about_another(const struct message *message, const struct player *player)
{
    for (const struct key *key = message->kind->keys; key->name; key++) {
        const char *name = fact_text(message->facts, key->name);
        if (key->type == &SUBJECT && *name && strcmp(name, player->name) != 0)
            return true;
    }
    return false;
}

void message_print(FILE *stream, const struct message *message)
{
    fprintf(stream, "    tick %u: %s of %s", message->tick, message->kind->name,
            fact_text(message->facts, "of"));
    facts_print(stream, message->facts, message->kind->keys + 1);
    fputc('\n', stream);
}
