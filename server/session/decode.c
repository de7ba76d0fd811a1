#include <session/decode.h>

#include <assert.h>
#include <math.h>
#include <string.h>

#include <utf8proc.h>

#include <content/content.h>
#include <proto/text.h>
#include <session/limits.h>

#define NO_REASON SL__REASON__REASON_UNSPECIFIED
#define NO_CAUSE SL__REFUSAL__CAUSE__UNSPECIFIED

enum {
    MAX_THROTTLE = 256
};

/* ---- What no working client sends ---- */

/* Reads the schema, so that a field added later is checked too. The schema has no cycle. */
static bool check_fields(ProtobufCMessage *message);

static bool check_value(const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_FLOAT:
        return isfinite(*(const float *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value);
    case PROTOBUF_C_TYPE_MESSAGE: {
        ProtobufCMessage *inner = *(ProtobufCMessage *const *)value;
        return !inner || check_fields(inner);
    }
    default:
        return true;
    }
}

/* A client's lists all hold messages. */
static bool check_list(const ProtobufCFieldDescriptor *field, const uint8_t *message)
{
    size_t count = *(const size_t *)(message + field->quantifier_offset);
    assert(field->type == PROTOBUF_C_TYPE_MESSAGE);
    ProtobufCMessage *const *items = *(ProtobufCMessage * *const *)(message + field->offset);
    for (size_t i = 0; i < count; i++)
        if (!check_fields(items[i]))
            return false;
    return true;
}

static bool check_fields(ProtobufCMessage *message)
{
    /* Dropped, or they would reach the journal, where a later version might give them a meaning. */
    message->n_unknown_fields = 0;
    const uint8_t *start = (const uint8_t *)message;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        bool is_other_case = (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) &&
                             *(const uint32_t *)(start + field->quantifier_offset) != field->id;
        if (is_other_case)
            continue;
        bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
        if (is_list ? !check_list(field, start) : !check_value(field, start + field->offset))
            return false;
    }
    return true;
}

static Sl__Reason check_login(const Sl__Login *login)
{
    if (login->protocol_version != PROTOCOL_VERSION)
        return SL__REASON__REASON_BAD_VERSION;
    bool needs_no_key =
        login->spectator || ((login->token.len || login->ticket.len) && !login->key.len);
    if (!needs_no_key && (login->key.len < MIN_KEY_BYTES || login->key.len > MAX_KEY_BYTES))
        return SL__REASON__REASON_BAD_VALUE;
    return NO_REASON;
}

static Sl__Reason check_message(Sl__ClientMessage *message)
{
    if (!message || message->body_case == SL__CLIENT_MESSAGE__BODY__NOT_SET)
        return SL__REASON__REASON_MALFORMED;
    if (!check_fields(&message->base))
        return SL__REASON__REASON_BAD_VALUE;
    if (message->body_case == SL__CLIENT_MESSAGE__BODY_LOGIN)
        return check_login(message->login);
    if (message->body_case == SL__CLIENT_MESSAGE__BODY_INTENT &&
        message->intent->action_case == SL__INTENT__ACTION__NOT_SET)
        return SL__REASON__REASON_MALFORMED;
    return NO_REASON;
}

Sl__ClientMessage *decode_client_message(struct arena *arena, struct bytes body, Sl__Reason *reason)
{
    Sl__ClientMessage *message = arena_unpack(arena, &sl__client_message__descriptor, body);
    *reason = check_message(message);
    return *reason == NO_REASON ? message : NULL;
}

size_t decode_frame_bytes(struct bytes stream)
{
    size_t length = 0;
    for (size_t i = 0; i < stream.size && i < MAX_VARINT_BYTES; i++) {
        length |= (size_t)(stream.data[i] & 0x7f) << (7 * i);
        if (stream.data[i] < 0x80)
            return i + 1 + length;
    }
    return stream.size < MAX_VARINT_BYTES ? 0 : SIZE_MAX;
}

/* ---- What a player can get wrong ---- */

bool decode_tidy_text(ProtobufCBinaryData *text)
{
    size_t kept_bytes = 0;
    bool owes_space = false;
    for (size_t at = 0; at < text->len;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size =
            utf8proc_iterate(text->data + at, (utf8proc_ssize_t)(text->len - at), &character);
        if (size <= 0)
            return false;
        struct bytes encoded = {text->data + at, (size_t)size};
        at += encoded.size;
        if (!text_is_printable(encoded)) {
            owes_space = kept_bytes > 0;
            continue;
        }
        if (owes_space)
            text->data[kept_bytes++] = ' ';
        owes_space = false;
        memmove(text->data + kept_bytes, encoded.data, encoded.size);
        kept_bytes += encoded.size;
    }
    text->len = kept_bytes;
    return true;
}

static Sl__Refusal__Cause tidy_within(ProtobufCBinaryData *text, size_t max_bytes)
{
    if (!decode_tidy_text(text))
        return SL__REFUSAL__CAUSE__BAD_VALUE;
    return text->len > max_bytes ? SL__REFUSAL__CAUSE__TOO_LONG : NO_CAUSE;
}

static Sl__Refusal__Cause refuse_unless(bool is_valid)
{
    return is_valid ? NO_CAUSE : SL__REFUSAL__CAUSE__BAD_VALUE;
}

static Sl__Refusal__Cause tidy_argument(Sl__Value *value)
{
    switch (value->type_case) {
    case SL__VALUE__TYPE_INTEGER:
        return refuse_unless(value->integer >= -MAX_PROPERTY_INTEGER &&
                             value->integer <= MAX_PROPERTY_INTEGER);
    case SL__VALUE__TYPE_NUMBER:
        return refuse_unless(isfinite(value->number));
    case SL__VALUE__TYPE_TEXT:
        return tidy_within(&value->text, MAX_CHAT_BYTES);
    default:
        return refuse_unless(value->type_case == SL__VALUE__TYPE_FLAG);
    }
}

static Sl__Refusal__Cause tidy_request(Sl__RequestIntent *request)
{
    if (request->n_arguments > MAX_REQUEST_ARGUMENTS)
        return SL__REFUSAL__CAUSE__TOO_LONG;
    Sl__Refusal__Cause cause = tidy_within(&request->name, MAX_REQUEST_NAME_BYTES);
    for (size_t i = 0; !cause && i < request->n_arguments; i++)
        cause = tidy_argument(request->arguments[i]);
    return cause;
}

/* A name that nobody could have is the world's to refuse, as it refuses one that nobody has. */
Sl__Refusal__Cause decode_tidy_intent(Sl__Intent *intent)
{
    switch (intent->action_case) {
    case SL__INTENT__ACTION_SAY: {
        Sl__Refusal__Cause cause = tidy_within(&intent->say->to_name, MAX_CHAT_BYTES);
        return cause ? cause : tidy_within(&intent->say->text, MAX_CHAT_BYTES);
    }
    case SL__INTENT__ACTION_SOCIAL:
        return tidy_within(&intent->social->name, MAX_CHAT_BYTES);
    case SL__INTENT__ACTION_REQUEST:
        return tidy_request(intent->request);
    case SL__INTENT__ACTION_MOVE:
        return refuse_unless(intent->move->direction <= UINT16_MAX &&
                             intent->move->facing <= UINT16_MAX &&
                             intent->move->throttle <= MAX_THROTTLE);
    default:
        return NO_CAUSE;
    }
}
