#include <admin/arguments.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include <common/memory.h>
#include <session/decode.h>

static const double MAX_DURATION_S = 100 * 365.25 * 24 * 3600;

/* Tidied as a player's chat is. */
static bool read_line(char *to, size_t max_bytes, const json_t *value, const char *key,
                      struct failure *failure)
{
    if (!json_is_string(value))
        return failed(failure, "\"%s\" must be a string", key);
    char *copy = copy_text(json_string_value(value));
    ProtobufCBinaryData text = field_of_text(copy);
    bool fits = decode_tidy_text(&text) && text.len <= max_bytes;
    if (fits)
        memcpy(to, text.data, text.len);
    free(copy);
    return fits || failed(failure, "\"%s\" is over %zu bytes", key, max_bytes);
}

static bool read_name(struct arguments *arguments, const json_t *value, struct failure *failure)
{
    return read_line(arguments->name, MAX_NAME_BYTES, value, "name", failure) &&
           (name_is_valid(bytes_of_text(arguments->name)) ||
            failed(failure, "no player can have that \"name\""));
}

static bool read_text(struct arguments *arguments, const json_t *value, struct failure *failure)
{
    return read_line(arguments->text, MAX_CHAT_BYTES, value, "text", failure) &&
           (arguments->text[0] || failed(failure, "\"text\" is empty"));
}

static bool read_reason(struct arguments *arguments, const json_t *value, struct failure *failure)
{
    return read_line(arguments->reason, MAX_REASON_BYTES, value, "reason", failure);
}

static bool read_duration(struct arguments *arguments, const json_t *value, struct failure *failure)
{
    double seconds = json_number_value(value);
    if (seconds <= 0 || seconds > MAX_DURATION_S)
        return failed(failure, "\"duration_s\" must be a number above 0, and at most 100 years");
    arguments->duration_s = (int64_t)ceil(seconds);
    return true;
}

static const struct field {
    const char *key;
    enum argument_key bit;
    bool is_required;
    bool (*read)(struct arguments *, const json_t *, struct failure *);
} fields[] = {
    {"name", ARGUMENT_NAME, true, read_name},
    {"text", ARGUMENT_TEXT, true, read_text},
    {"reason", ARGUMENT_REASON, false, read_reason},
    {"duration_s", ARGUMENT_DURATION, false, read_duration},
};

/* Takes the keys that it reads out of the object. */
static bool read_fields(struct arguments *arguments, json_t *object, unsigned keys,
                        struct failure *failure)
{
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (!(keys & field->bit))
            continue;
        const json_t *value = json_object_get(object, field->key);
        if (value && !json_is_null(value)) {
            if (!field->read(arguments, value, failure))
                return false;
        } else if (field->is_required) {
            return failed(failure, "the body needs a \"%s\"", field->key);
        }
        json_object_del(object, field->key);
    }
    return json_object_size(object) == 0 || failed(failure, "this route takes no \"%s\"",
                                                   json_object_iter_key(json_object_iter(object)));
}

bool arguments_parse(struct arguments *arguments, struct bytes body, unsigned keys,
                     struct failure *failure)
{
    *arguments = (struct arguments){0};
    json_error_t error = {0};
    json_t *object =
        body.size ? json_loadb((const char *)body.data, body.size, JSON_REJECT_DUPLICATES, &error)
                  : json_object();
    if (!object)
        return failed(failure, "the body is not JSON: line %d, column %d: %s", error.line,
                      error.column, error.text);
    bool is_valid = json_is_object(object) ? read_fields(arguments, object, keys, failure)
                                           : failed(failure, "the body must be a JSON object");
    json_decref(object);
    return is_valid;
}
