#include "message_kinds.h"

#include <strings.h>

#include <common/array.h>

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
    {"of", &SUBJECT}, {"cause", &REFUSAL_CAUSE, "cause"}, {"skill", &SKILL, "skill_id"},
    {"name", &TEXT, "name"}, {"detail", &TEXT, "detail"}, {0}};
static const struct key SOCIAL_KEYS[] = {
    {"of", &SUBJECT, "player_name"}, {"event", &SOCIAL_EVENT, "event"}, {"group", &GROUP, "group"},
    {"guild", &GROUP_NAME, "guild_name"}, {0}};

static const struct message_kind MESSAGE_KINDS[] = {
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

static bool read_message_kind(struct scenario *scenario, const struct value_type *type,
                              struct value *value)
{
    (void)scenario, (void)type;
    const struct message_kind *kind = message_kind_named(value->text);
    value->keys = kind ? kind->keys : NULL;
    return kind != NULL;
}

static void list_message_kinds(const struct scenario *scenario, const struct value_type *type,
                               char ***words)
{
    (void)scenario, (void)type;
    for (const struct message_kind *kind = MESSAGE_KINDS; kind->name; kind++)
        arrput(*words, copy_text(kind->name));
}

const struct value_type MESSAGE_KIND = {"KIND", .read = read_message_kind,
                                        .list = list_message_kinds};
