#include "values.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include <common/array.h>
#include <proto/command.pb-c.h>
#include <proto/session.pb-c.h>
#include <proto/text.h>

/* ---- Numbers and text ---- */

static bool read_number(struct scenario *scenario, const struct value_type *type,
                        struct value *value)
{
    (void)scenario;
    /* strtod alone would also take "nan" and hexadecimal. */
    if (!*value->text || value->text[strspn(value->text, "+-.0123456789eE")])
        return false;
    char *end;
    value->number = strtod(value->text, &end);
    return !*end && value->number >= type->least && value->number <= type->most &&
           (!type->is_whole || value->number == floor(value->number));
}

static bool read_text(struct scenario *scenario, const struct value_type *type, struct value *value)
{
    (void)scenario;
    return (double)strlen(value->text) <= type->most;
}

static bool read_new_name(struct scenario *scenario, const struct value_type *type,
                          struct value *value)
{
    (void)scenario, (void)type;
    return name_is_valid(bytes_of_text(value->text)) && strcasecmp(value->text, "nobody") != 0;
}

static bool read_script_name(struct scenario *scenario, const struct value_type *type,
                             struct value *value)
{
    (void)scenario, (void)type;
    const char *name = basename(value->text), *extension = strrchr(name, '.');
    return *name != '.' && extension && strcasecmp(extension, ".lua") == 0;
}

/* A bare word that starts like a number and is none, such as 1,5, is a mistake and not a text. */
static bool read_argument(struct scenario *scenario, const struct value_type *type,
                          struct value *value)
{
    (void)type;
    value->type = &TEXT;
    if (value->is_quoted)
        return true;
    if (strchr("+-.0123456789", *value->text))
        value->type = strpbrk(value->text, ".eE") ? &FRACTION : &INTEGER;
    else if (YES_OR_NO.read(scenario, &YES_OR_NO, value))
        value->type = &YES_OR_NO;
    return value->type->read(scenario, value->type, value);
}

Sl__Value wire_value(const struct value *value)
{
    Sl__Value wire = SL__VALUE__INIT;
    if (value->type == &INTEGER) {
        wire.type_case = SL__VALUE__TYPE_INTEGER;
        wire.integer = (int64_t)value->number;
    } else if (value->type == &FRACTION) {
        wire.type_case = SL__VALUE__TYPE_NUMBER;
        wire.number = value->number;
    } else if (value->type == &YES_OR_NO) {
        wire.type_case = SL__VALUE__TYPE_FLAG;
        wire.flag = value->number != 0;
    } else {
        wire.type_case = SL__VALUE__TYPE_TEXT;
        wire.text = field_of_text(value->text);
    }
    return wire;
}

/* ---- Choices ---- */

static bool read_choice(struct scenario *scenario, const struct value_type *type,
                        struct value *value)
{
    (void)scenario;
    for (size_t i = 0; type->choices[i]; i++) {
        if (strcasecmp(value->text, type->choices[i]) == 0) {
            value->text = type->choices[i];
            value->number = (double)i;
            return true;
        }
    }
    return false;
}

static bool read_flag(struct scenario *scenario, const struct value_type *type, struct value *value)
{
    if (strcasecmp(value->text, "true") == 0)
        value->text = "yes";
    else if (strcasecmp(value->text, "false") == 0)
        value->text = "no";
    return read_choice(scenario, type, value);
}

static void list_choices(const struct scenario *scenario, const struct value_type *type,
                         char ***words)
{
    (void)scenario;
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

static bool read_enumerated(struct scenario *scenario, const struct value_type *type,
                            struct value *value)
{
    (void)scenario;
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

static void list_enumerated(const struct scenario *scenario, const struct value_type *type,
                            char ***words)
{
    (void)scenario;
    for (size_t i = 0; i < type->enumeration->n_values; i++)
        if (allows(type, type->enumeration->values[i].value))
            arrput(*words, enumeration_word(type->enumeration, type->enumeration->values[i].value));
}

/* ---- Names that were defined earlier ---- */

static bool is_of_kind(const struct value_type *type, const struct definition *definition)
{
    return !type->kinds || (type->kinds & 1U << definition->kind);
}

static bool read_name(struct scenario *scenario, const struct value_type *type, struct value *value)
{
    const struct definition *found = scenario_find(scenario, type->name_list, value->text);
    if (!found || !is_of_kind(type, found))
        return false;
    value->text = found->name;
    value->number = (double)(found - scenario->lists[type->name_list]);
    return true;
}

static void list_names(const struct scenario *scenario, const struct value_type *type,
                       char ***words)
{
    const struct definition *definitions = scenario->lists[type->name_list];
    for (size_t i = 0; i < arrlenu(definitions); i++)
        if (is_of_kind(type, &definitions[i]))
            arrput(*words, copy_text(definitions[i].name));
}

/* What a map places goes by the name of its type. */
static bool read_subject(struct scenario *scenario, const struct value_type *type,
                         struct value *value)
{
    return read_name(scenario, type, value) ||
           (scenario->names_by_type &&
            (read_name(scenario, &MONSTER_TYPE, value) || read_name(scenario, &NPC_TYPE, value)));
}

/* In a real world, a name that is not known is a mistake. */
static bool read_new_scene(struct scenario *scenario, const struct value_type *type,
                           struct value *value)
{
    if (scenario->uses_world)
        value->type = &SCENE;
    else if (!scenario_find(scenario, LIST_SCENES, value->text) &&
             read_new_name(scenario, type, value))
        scenario_define(scenario, LIST_SCENES, value->text, 0, open_scene_row());
    return read_name(scenario, &SCENE, value);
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
    INTEGER = {NULL, "a whole number", NUMBERS(-0x1p53, 0x1p53), .is_whole = true},
    FRACTION = {NULL, "a number", NUMBERS(-0x1p53, 0x1p53), .slack = 1e-6},
    ARGUMENT = {"ARGUMENT", "a number, yes, no or a text in quotes", .read = read_argument},

    TEXT = {"TEXT", "a text in quotes", .read = read_text, .most = HUGE_VAL},
    SPEECH = {"SPEECH", "a text in quotes, of at most 512 bytes", .read = read_text,
              .most = MAX_CHAT_BYTES},
    NEW_NAME = {"NAME", "a name of at most 48 bytes, other than \"nobody\"", .read = read_new_name},
    GROUP_NAME = {"GROUP_NAME", "a name of at most 48 bytes", .read = read_text,
                  .most = MAX_NAME_BYTES},

    FILE_NAME = {"FILE_NAME", "the name of a .lua file", .read = read_script_name},

    SHAPE = {NULL, CHOICES("single", "circle", "sector", "line")},
    YES_OR_NO = {NULL, .read = read_flag, .list = list_choices,
                 .choices = (const char *const[]){"no", "yes", NULL}},
    SIDE = {NULL, CHOICES("foes", "friends", "caster")},
    PROPERTY_TYPE = {NULL, CHOICES("int", "float", "bool", "text")},
    PROPERTY_AUDIENCE = {NULL, CHOICES("server", "owner", "near", "middle", "far")},
    EFFECT_KIND = {"EFFECT_KIND", ENUMERATED(sl__entity_kind__descriptor,
                                             SL__ENTITY_KIND__KIND_PROJECTILE,
                                             SL__ENTITY_KIND__KIND_AREA)},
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

    PLAYER = {"PLAYER", "a player's name", NAMES(LIST_ENTITIES),
              .kinds = 1U << SL__ENTITY_KIND__KIND_PLAYER},
    CREATURE = {"CREATURE", "a monster's or NPC's name", NAMES(LIST_ENTITIES),
                .kinds = 1U << SL__ENTITY_KIND__KIND_MONSTER | 1U << SL__ENTITY_KIND__KIND_NPC},
    ENTITY = {"ENTITY", "an entity's name", .read = read_subject, .list = list_names,
              .name_list = LIST_ENTITIES},
    SUBJECT = {"SUBJECT", "an entity's name", .read = read_subject, .list = list_names,
               .name_list = LIST_ENTITIES},
    SKILL = {"SKILL", "a skill", NAMES(LIST_SKILLS)},
    STATUS = {NULL, "a status", NAMES(LIST_STATUSES)},
    PROPERTY = {NULL, "a property", NAMES(LIST_PROPERTIES)},
    SCENE = {NULL, "a scene", NAMES(LIST_SCENES)},
    NEW_SCENE = {NULL, "a scene's name", .read = read_new_scene},
    MONSTER_TYPE = {NULL, "a monster type", NAMES(LIST_MONSTER_TYPES)},
    NPC_TYPE = {NULL, "an NPC type", NAMES(LIST_NPC_TYPES)};
/* clang-format on */

bool value_read(struct scenario *scenario, const struct value_type *type, const struct word *word,
                struct value *value)
{
    *value = (struct value){.type = type,
                            .text = word->text,
                            .column = word->column,
                            .is_quoted = word->quoted,
                            .is_entity = type->name_list == LIST_ENTITIES};
    return type->read(scenario, type, value);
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
