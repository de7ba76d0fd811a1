#include "values.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include <common/array.h>
#include <proto/command.pb-c.h>
#include <proto/session.pb-c.h>
#include <proto/text.h>

#include "messages.h"

/* ---- Numbers and text ---- */

static bool read_number(struct script *script, const struct value_type *type, struct value *value)
{
    (void)script;
    /* strtod alone would also take "nan" and hexadecimal. */
    if (!*value->text || value->text[strspn(value->text, "+-.0123456789eE")])
        return false;
    char *end;
    value->number = strtod(value->text, &end);
    return !*end && value->number >= type->least && value->number <= type->most &&
           (!type->is_whole || value->number == floor(value->number));
}

static bool read_text(struct script *script, const struct value_type *type, struct value *value)
{
    (void)script;
    return (double)strlen(value->text) <= type->most;
}

static bool read_new_name(struct script *script, const struct value_type *type, struct value *value)
{
    (void)script, (void)type;
    return name_is_valid(bytes_of_text(value->text)) && strcasecmp(value->text, "nobody") != 0;
}

/* ---- Choices ---- */

static bool read_choice(struct script *script, const struct value_type *type, struct value *value)
{
    (void)script;
    for (size_t i = 0; type->choices[i]; i++) {
        if (strcasecmp(value->text, type->choices[i]) == 0) {
            value->text = type->choices[i];
            value->number = (double)i;
            return true;
        }
    }
    return false;
}

static void list_choices(const struct script *script, const struct value_type *type, char ***words)
{
    (void)script;
    for (size_t i = 0; type->choices[i]; i++)
        arrput(*words, copy_text(type->choices[i]));
}

char *enumeration_word(const ProtobufCEnumDescriptor *enumeration, int number)
{
    static const char *const PREFIXES[] = {"KIND_", "SCOPE_", "REASON_"};
    const ProtobufCEnumValue *found = protobuf_c_enum_descriptor_get_value(enumeration, number);
    if (!found)
        return format_text("%d", number);
    const char *name = found->name;
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (strncmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            name += strlen(PREFIXES[i]);
    char *word = copy_text(name);
    for (char *at = word; *at; at++)
        *at = (char)tolower(*at);
    return word;
}

static bool allows(const struct value_type *type, int number)
{
    return number >= type->least && number <= type->most;
}

static bool read_enumerated(struct script *script, const struct value_type *type,
                            struct value *value)
{
    (void)script;
    bool found = false;
    for (size_t i = 0; i < type->enumeration->n_values && !found; i++) {
        int number = type->enumeration->values[i].value;
        char *word = enumeration_word(type->enumeration, number);
        found = allows(type, number) && strcasecmp(value->text, word) == 0;
        value->number = number;
        free(word);
    }
    return found;
}

static void list_enumerated(const struct script *script, const struct value_type *type,
                            char ***words)
{
    (void)script;
    for (size_t i = 0; i < type->enumeration->n_values; i++)
        if (allows(type, type->enumeration->values[i].value))
            arrput(*words, enumeration_word(type->enumeration, type->enumeration->values[i].value));
}

static bool read_message_kind(struct script *script, const struct value_type *type,
                              struct value *value)
{
    (void)script, (void)type;
    const struct message_kind *kind = message_kind_named(value->text);
    value->keys = kind ? kind->keys : NULL;
    return kind != NULL;
}

static void list_message_kinds(const struct script *script, const struct value_type *type,
                               char ***words)
{
    (void)script, (void)type;
    for (const struct message_kind *kind = MESSAGE_KINDS; kind->name; kind++)
        arrput(*words, copy_text(kind->name));
}

/* ---- Names that were defined earlier ---- */

static bool is_of_kind(const struct value_type *type, const struct definition *definition)
{
    return !type->kinds || (type->kinds & 1U << definition->kind);
}

static bool read_name(struct script *script, const struct value_type *type, struct value *value)
{
    const struct definition *found = script_find(script, type->name_list, value->text);
    if (!found || !is_of_kind(type, found))
        return false;
    value->text = found->name;
    value->number = (double)(found - script->lists[type->name_list]);
    return true;
}

static void list_names(const struct script *script, const struct value_type *type, char ***words)
{
    const struct definition *definitions = script->lists[type->name_list];
    for (size_t i = 0; i < arrlenu(definitions); i++)
        if (is_of_kind(type, &definitions[i]))
            arrput(*words, copy_text(definitions[i].name));
}

/* What a map places goes by the name of its type. */
static bool read_subject(struct script *script, const struct value_type *type, struct value *value)
{
    return read_name(script, type, value) ||
           (script->has_map &&
            (read_name(script, &MONSTER_TYPE, value) || read_name(script, &NPC_TYPE, value)));
}

static bool read_new_scene(struct script *script, const struct value_type *type,
                           struct value *value)
{
    if (!script_find(script, LIST_SCENES, value->text) && read_new_name(script, type, value))
        script_define(script, LIST_SCENES, value->text, 0, open_scene_row());
    return read_name(script, &SCENE, value);
}

/* ---- The types ---- */

#define NUMBERS(from, to) .read = read_number, .least = (from), .most = (to)
#define CHOICES(...)                                                                               \
    .read = read_choice, .list = list_choices, .choices = (const char *const[])                    \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define ENUMERATED(descriptor, from, to)                                                           \
    .read = read_enumerated, .list = list_enumerated, .enumeration = &(descriptor),                \
    .least = (from), .most = (to)
#define NAMES(of_list) .read = read_name, .list = list_names, .name_list = (of_list)

/* clang-format off */
const struct value_type
    COORDINATE = {"COORDINATE", "a coordinate in metres", NUMBERS(-1e6, 1e6), .slack = 0.1},
    DISTANCE = {"DISTANCE", "a distance of 0 or more metres", NUMBERS(0, 1e6)},
    DEGREES = {"DEGREES", "an angle in degrees", NUMBERS(-1e6, 1e6), .slack = 2},
    SPEED = {NULL, "a speed of 0 or more metres a second", NUMBERS(0, 1e6), .slack = 0.1},
    COUNT = {"COUNT", "a whole number of 0 or more", NUMBERS(0, 1e9), .is_whole = true},
    HEALTH = {NULL, "a whole number of 1 or more", NUMBERS(1, 1e9), .is_whole = true},
    LEVEL = {NULL, "a detail level from 1 to 3", NUMBERS(1, MAX_VIEW_RADII), .is_whole = true},
    NUMBER = {NULL, "a number", NUMBERS(-1e18, 1e18)},

    TEXT = {"TEXT", "a text in quotes", .read = read_text, .most = HUGE_VAL},
    SPEECH = {"SPEECH", "a text in quotes, of at most 512 bytes", .read = read_text,
              .most = MAX_CHAT_BYTES},
    NEW_NAME = {"NAME", "a name of at most 48 bytes, other than \"nobody\"", .read = read_new_name},
    GROUP_NAME = {"GROUP_NAME", "a name of at most 48 bytes", .read = read_text,
                  .most = MAX_NAME_BYTES},

    SHAPE = {NULL, CHOICES("single", "circle", "sector")},
    YES_OR_NO = {NULL, CHOICES("no", "yes")},
    AUDIENCE = {"AUDIENCE", CHOICES("others", "all")},
    SCOPE = {"SCOPE", ENUMERATED(sl__scope__descriptor, 0, SL__SCOPE__SCOPE_FRIENDS)},
    ANY_SCOPE = {NULL, ENUMERATED(sl__scope__descriptor, 0, HUGE_VAL)},
    GROUP = {"GROUP",
             ENUMERATED(sl__scope__descriptor, SL__SCOPE__SCOPE_PARTY, SL__SCOPE__SCOPE_FRIENDS)},
    ENTITY_KIND = {NULL, ENUMERATED(sl__entity_kind__descriptor, 1, HUGE_VAL)},
    DISPLACE_CAUSE = {NULL, ENUMERATED(sl__displace__cause__descriptor, 0, HUGE_VAL)},
    REFUSAL_CAUSE = {NULL, ENUMERATED(sl__refusal__cause__descriptor, 1, HUGE_VAL)},
    SOCIAL_EVENT = {NULL, ENUMERATED(sl__social_notice__event__descriptor, 0, HUGE_VAL)},
    REASON = {NULL, ENUMERATED(sl__reason__descriptor, SL__REASON__REASON_SHUTDOWN, HUGE_VAL)},
    MESSAGE_KIND = {"KIND", .read = read_message_kind, .list = list_message_kinds},

    PLAYER = {"PLAYER", "a player's name", NAMES(LIST_ENTITIES),
              .kinds = 1U << SL__ENTITY_KIND__KIND_PLAYER},
    CREATURE = {"CREATURE", "a monster's or NPC's name", NAMES(LIST_ENTITIES),
                .kinds = 1U << SL__ENTITY_KIND__KIND_MONSTER | 1U << SL__ENTITY_KIND__KIND_NPC},
    ENTITY = {"ENTITY", "an entity's name", NAMES(LIST_ENTITIES)},
    SUBJECT = {"SUBJECT", "an entity's name", .read = read_subject, .list = list_names,
               .name_list = LIST_ENTITIES},
    SKILL = {"SKILL", "a skill", NAMES(LIST_SKILLS)},
    SCENE = {NULL, "a scene", NAMES(LIST_SCENES)},
    NEW_SCENE = {NULL, "a scene's name", .read = read_new_scene},
    MONSTER_TYPE = {NULL, "a monster type", NAMES(LIST_MONSTER_TYPES)},
    NPC_TYPE = {NULL, "an NPC type", NAMES(LIST_NPC_TYPES)};
/* clang-format on */

const struct value_type *value_type_of_slot(const char *slot)
{
    static const struct value_type *const SLOT_TYPES[] = {
        &COORDINATE, &DISTANCE,   &DEGREES,  &COUNT, &TEXT,   &SPEECH,
        &NEW_NAME,   &GROUP_NAME, &AUDIENCE, &SCOPE, &GROUP,  &MESSAGE_KIND,
        &PLAYER,     &CREATURE,   &ENTITY,   &SKILL, &SUBJECT};
    for (size_t i = 0; i < COUNT_OF(SLOT_TYPES); i++)
        if (strcmp(slot, SLOT_TYPES[i]->slot) == 0)
            return SLOT_TYPES[i];
    return NULL;
}

bool value_read(struct script *script, const struct value_type *type, const struct word *word,
                struct value *value)
{
    *value = (struct value){.type = type, .text = word->text, .column = word->column};
    return type->read(script, type, value);
}

const struct key *key_find(const struct key *keys, const char *name)
{
    for (const struct key *key = keys; key && key->name; key++)
        if (strcasecmp(key->name, name) == 0 || strcmp(key->name, ANY_KEY) == 0)
            return key;
    return NULL;
}

bool value_type_is_number(const struct value_type *type)
{
    return type->read == read_number;
}

bool value_type_is_name(const struct value_type *type)
{
    return type->list == list_names;
}
