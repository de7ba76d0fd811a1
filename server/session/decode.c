#include <session/decode.h>

#include <math.h>

#include <proto/text.h>

#define SOUND SL__REASON__REASON_UNSPECIFIED

/* Reads the schema, so that a field added later is checked too. The schema has no cycle. */
static bool vet_fields(ProtobufCMessage *message);

static bool vet_value(const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_FLOAT:
        return isfinite(*(const float *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value);
    case PROTOBUF_C_TYPE_MESSAGE: {
        ProtobufCMessage *inner = *(ProtobufCMessage *const *)value;
        return !inner || vet_fields(inner);
    }
    default:
        return true;
    }
}

static bool vet_fields(ProtobufCMessage *message)
{
    /* Dropped, or they would reach the journal, where a later version might give them a meaning. */
    message->n_unknown_fields = 0;
    const uint8_t *start = (const uint8_t *)message;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        bool is_other_case = (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) &&
                             *(const uint32_t *)(start + field->quantifier_offset) != field->id;
        if (is_other_case || field->label == PROTOBUF_C_LABEL_REPEATED)
            continue;
        if (!vet_value(field, start + field->offset))
            return false;
    }
    return true;
}

static Sl__Reason check_login(const Sl__Login *login)
{
    if (login->protocol_version != PROTOCOL_VERSION)
        return SL__REASON__REASON_BAD_VERSION;
    if (login->spectator)
        return SOUND;
    if (!name_is_valid(bytes_of_field(login->name)))
        return SL__REASON__REASON_BAD_NAME;
    if (login->key.len < MIN_KEY_BYTES || login->key.len > MAX_KEY_BYTES)
        return SL__REASON__REASON_BAD_VALUE;
    return SOUND;
}

/* A name that nobody could have is the world's to refuse: a typing slip is no reason to hang up. */
static Sl__Reason check_text(ProtobufCBinaryData text, Sl__Reason when_too_long)
{
    if (text.len > MAX_CHAT_BYTES)
        return when_too_long;
    return text_is_printable(bytes_of_field(text)) ? SOUND : SL__REASON__REASON_BAD_VALUE;
}

static Sl__Reason check_intent(const Sl__Intent *intent)
{
    switch (intent->action_case) {
    case SL__INTENT__ACTION__NOT_SET:
        return SL__REASON__REASON_MALFORMED;
    case SL__INTENT__ACTION_SAY: {
        Sl__Reason reason = check_text(intent->say->text, SL__REASON__REASON_CHAT_TOO_LONG);
        return reason ? reason : check_text(intent->say->to_name, SL__REASON__REASON_BAD_NAME);
    }
    case SL__INTENT__ACTION_SOCIAL:
        return check_text(intent->social->name, SL__REASON__REASON_BAD_NAME);
    default:
        return SOUND;
    }
}

static Sl__Reason check_message(Sl__ClientMessage *message)
{
    if (!message || message->body_case == SL__CLIENT_MESSAGE__BODY__NOT_SET)
        return SL__REASON__REASON_MALFORMED;
    if (!vet_fields(&message->base))
        return SL__REASON__REASON_BAD_VALUE;
    if (message->body_case == SL__CLIENT_MESSAGE__BODY_LOGIN)
        return check_login(message->login);
    if (message->body_case == SL__CLIENT_MESSAGE__BODY_INTENT)
        return check_intent(message->intent);
    return SOUND;
}

Sl__ClientMessage *decode_client_message(struct arena *arena, struct bytes body, Sl__Reason *reason)
{
    Sl__ClientMessage *message = arena_unpack(arena, &sl__client_message__descriptor, body);
    *reason = check_message(message);
    return *reason == SOUND ? message : NULL;
}
