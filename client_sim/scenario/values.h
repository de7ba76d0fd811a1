/* The types of word that can fill a statement's slots and keys: numbers, choices, names, text. */
#pragma once

#include "document.h"

struct value_type {
    const char *slot;        /* what stands for it in a form's pattern */
    const char *description; /* for "expected ..."; choices describe themselves */
    bool (*read)(struct scenario *scenario, const struct value_type *type, struct value *value);
    /* Adds the words that it accepts, to a growable array. NULL when there are too many. */
    void (*list)(const struct scenario *scenario, const struct value_type *type, char ***words);
    double least, most; /* of a number, of an enumeration's values, or of a text's bytes */
    double slack;       /* within which two numbers are equal */
    bool is_whole;
    const char *const *choices; /* ends with NULL */
    const ProtobufCEnumDescriptor *enumeration;
    enum name_list name_list;
    unsigned kinds; /* of entity, as bits */
};

struct key {
    const char *name; /* NULL ends a table, and ANY_KEY stands for every name */
    const struct value_type *type;
    const char *field; /* of the protobuf message that it is read from or written to */
};

#define ANY_KEY "*"

/* In any letter case. NULL when it is not there, or there is no table. */
const struct key *key_find(const struct key *keys, const char *name);

extern const struct value_type COORDINATE, DISTANCE, DEGREES, SPEED, COUNT, HEALTH, LEVEL, NUMBER;
extern const struct value_type INTEGER, FRACTION, TEXT, SPEECH, NEW_NAME, GROUP_NAME, FILE_NAME;
extern const struct value_type SHAPE, YES_OR_NO, AUDIENCE, SCOPE, ANY_SCOPE, GROUP, SIDE;
extern const struct value_type PROPERTY_TYPE, PROPERTY_AUDIENCE, EFFECT_KIND;
extern const struct value_type ENTITY_KIND, DISPLACE_CAUSE, REFUSAL_CAUSE, SOCIAL_EVENT, REASON;
extern const struct value_type PLAYER, CREATURE, ENTITY, SUBJECT;
extern const struct value_type SKILL, SCENE, NEW_SCENE, MONSTER_TYPE, NPC_TYPE, STATUS, PROPERTY;

/* Of a request. Reading one sets the value's type to INTEGER, FRACTION, YES_OR_NO or TEXT. */
extern const struct value_type ARGUMENT;

/* Borrows the text of a value that has one of those four types. */
Sl__Value wire_value(const struct value *value);

bool value_read(struct scenario *scenario, const struct value_type *type, const struct word *word,
                struct value *value);

bool value_type_is_number(const struct value_type *type);
bool value_type_is_name(const struct value_type *type);

/* Such as "on_cooldown". The caller frees it. */
char *enumeration_word(const ProtobufCEnumDescriptor *enumeration, int number);
