#include "facts.h"

#include <common/array.h>
#include <common/spelling.h>
#include <proto/game.pb-c.h>

static json_t *fact_of_point(const Sl__Point *point, const struct key *key)
{
    if (!point)
        return NULL;
    return json_real(strcmp(key->name, "x") == 0 ? point->x : point->y);
}

json_t *fact_of_enumerated(const ProtobufCEnumDescriptor *enumeration, int number)
{
    char *word = enumeration_word(enumeration, number);
    json_t *fact = json_string(word);
    free(word);
    return fact;
}

static json_t *fact_of_bytes(const ProtobufCBinaryData *bytes)
{
    return json_stringn_nocheck(bytes->len ? (const char *)bytes->data : "", bytes->len);
}

json_t *fact_of_value(const Sl__Value *value)
{
    switch (value->type_case) {
    case SL__VALUE__TYPE_INTEGER:
        return json_integer(value->integer);
    case SL__VALUE__TYPE_NUMBER:
        return json_real(value->number);
    case SL__VALUE__TYPE_FLAG:
        return json_string(YES_OR_NO.choices[value->flag != 0]);
    default:
        return fact_of_bytes(&value->text);
    }
}

static json_t *fact_of_field(const ProtobufCMessage *message, const struct key *key)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, key->field);
    const void *member = (const char *)message + field->offset;
    switch (field->type) {
    case PROTOBUF_C_TYPE_UINT32:
        return json_integer(*(const uint32_t *)member);
    case PROTOBUF_C_TYPE_FLOAT:
        return json_real(*(const float *)member);
    case PROTOBUF_C_TYPE_ENUM:
        return fact_of_enumerated(field->descriptor, *(const int *)member);
    case PROTOBUF_C_TYPE_STRING:
        return json_string_nocheck(*(const char *const *)member);
    case PROTOBUF_C_TYPE_BYTES:
        return fact_of_bytes(member);
    default:
        return fact_of_point(*(const Sl__Point *const *)member, key);
    }
}

json_t *facts_of_message(const struct key *keys, const ProtobufCMessage *message)
{
    json_t *facts = json_object();
    for (const struct key *key = keys; key->name; key++)
        if (key->field)
            json_object_set_new(facts, key->name, fact_of_field(message, key));
    return facts;
}

static void fill_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                       const struct value *value)
{
    void *member = (char *)message + field->offset;
    if (field->type == PROTOBUF_C_TYPE_UINT32)
        *(uint32_t *)member = (uint32_t)value->number;
    else if (field->type == PROTOBUF_C_TYPE_FLOAT)
        *(float *)member = (float)value->number;
    else
        *(const char **)member = value->text;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        memcpy((char *)message + field->quantifier_offset, &field->id, sizeof field->id);
}

void fill_message(ProtobufCMessage *message, const struct statement *statement)
{
    for (size_t i = 0; i < arrlenu(statement->pairs); i++) {
        const struct pair *pair = &statement->pairs[i];
        const char *name = pair->key->field ? pair->key->field : "";
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
        if (field)
            fill_field(message, field, &pair->value);
    }
}

static bool is_same_number(double actual, const struct pair *pair, double tolerance_m)
{
    /* Positions are floats, so one that is exactly at its tolerance may come out just past it. */
    const double rounding_m = 1e-3;
    const struct value_type *type = pair->key->type;
    double difference = actual - pair->value.number;
    if (type == &COORDINATE)
        return fabs(difference) <= fmax(type->slack, tolerance_m) + rounding_m;
    return fabs(type == &DEGREES ? remainder(difference, 360) : difference) <= type->slack;
}

/* A list is the same as any of its items. */
static bool is_same(const json_t *fact, const struct pair *pair, double tolerance_m)
{
    const struct value_type *type = pair->key->type;
    for (size_t i = 0; i < json_array_size(fact); i++)
        if (spelling_is_same(json_string_value(json_array_get(fact, i)), pair->value.text))
            return true;
    if (json_is_array(fact))
        return false;
    if (json_is_number(fact))
        return is_same_number(json_number_value(fact), pair, tolerance_m);
    if (type == &TEXT)
        return strcmp(json_string_value(fact), pair->value.text) == 0;
    return spelling_is_same(json_string_value(fact), pair->value.text);
}

static bool satisfies(const json_t *fact, const struct pair *pair, double tolerance_m)
{
    double actual = json_number_value(fact), bound = pair->value.number;
    bool same = is_same(fact, pair, tolerance_m);
    const bool outcomes[] = {
        [IS_EQUAL] = same,
        [IS_NOT_EQUAL] = !same,
        [IS_LESS] = actual<bound, [IS_AT_MOST] = actual <= bound, [IS_MORE] = actual> bound,
        [IS_AT_LEAST] = actual >= bound};
    return outcomes[pair->comparison];
}

static const json_t *fact_for(const json_t *facts, const struct pair *pair)
{
    if (pair->is_property)
        return json_object_get(json_object_get(facts, "properties"), pair->name);
    bool is_any_key = strcmp(pair->key->name, ANY_KEY) == 0;
    return json_object_get(facts, is_any_key ? pair->name : pair->key->name);
}

bool facts_satisfy(const json_t *facts, const struct statement *statement, double tolerance_m)
{
    for (size_t i = 0; i < arrlenu(statement->pairs); i++) {
        const struct pair *pair = &statement->pairs[i];
        const json_t *fact = fact_for(facts, pair);
        bool holds = pair->is_unknown ? !fact == (pair->comparison == IS_EQUAL)
                                      : fact && satisfies(fact, pair, tolerance_m);
        if (!holds)
            return false;
    }
    return true;
}

static void print_properties(FILE *stream, json_t *properties)
{
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (json_is_number(value))
            fprintf(stream, " %s=%.16g", name, json_number_value(value));
        else
            fprintf(stream, " %s=\"%s\"", name, json_string_value(value));
    }
}

void facts_print(FILE *stream, const json_t *facts, const struct key *keys)
{
    for (const struct key *key = keys; key->name; key++) {
        const json_t *fact = json_object_get(facts, key->name);
        const char *quote = key->type == &TEXT ? "\"" : "";
        if (json_is_number(fact))
            fprintf(stream, " %s=%.10g", key->name, round(json_number_value(fact) * 100) / 100);
        else if (json_string_length(fact) || (fact && *quote))
            fprintf(stream, " %s=%s%s%s", key->name, quote, json_string_value(fact), quote);
        for (size_t i = 0; i < json_array_size(fact); i++)
            fprintf(stream, " %s=%s", key->name, json_string_value(json_array_get(fact, i)));
    }
    print_properties(stream, json_object_get(facts, "properties"));
}

const char *fact_text(const json_t *facts, const char *key)
{
    const char *text = json_string_value(json_object_get(facts, key));
    return text ? text : "";
}

double fact_number(const json_t *facts, const char *key)
{
    return json_number_value(json_object_get(facts, key));
}

struct vec2 fact_position(const json_t *facts)
{
    return (struct vec2){(float)fact_number(facts, "x"), (float)fact_number(facts, "y")};
}
