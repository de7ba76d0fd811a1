/* The login and the intents, field by field as session.proto and game.proto number them. */
#include "output.h"
#include "prediction.h"

enum {
    PROTOCOL_VERSION = 1,
    MAX_REQUEST_ARGUMENTS = 16,
};

enum action {
    ACTION_WALK_TO = 1,
    ACTION_WALK_DEG,
    ACTION_STOP,
    ACTION_FACE_DEG,
    ACTION_CAST,
    ACTION_SAY,
    ACTION_TALK_TO,
    ACTION_SOCIAL,
    ACTION_REQUEST = 10,
};

bool sl_client_log_in(struct sl_client *client, const struct sl_login *given)
{
    struct sl_login login = {0};
    memcpy(&login, given, given->size < sizeof login ? given->size : sizeof login);
    struct writer writer = sli_begin(client, BODY_LOGIN);
    writer.failed |= given->size == 0;
    sli_put_varint(&writer, 1, PROTOCOL_VERSION);
    sli_put_text(&writer, 2, login.name);
    if (login.key.size)
        sli_put_bytes(&writer, 3, login.key);
    if (login.spectator)
        sli_put_varint(&writer, 4, true);
    sli_put_text(&writer, 5, login.token);
    if (login.features)
        sli_put_varint(&writer, 6, login.features);
    if (login.ticket.size)
        sli_put_bytes(&writer, 7, login.ticket);
    return sli_finish(&writer);
}

static struct writer begin_action(struct sl_client *client, enum action action)
{
    struct writer writer = sli_begin(client, BODY_INTENT);
    sli_open(&writer, action);
    return writer;
}

static bool finish_with_point(struct writer *writer, struct sl_point point)
{
    sli_put_float(writer, 1, point.x);
    sli_put_float(writer, 2, point.y);
    return sli_finish(writer);
}

/* Tabs and line breaks come with a paste, and the server turns them into spaces. */
static void put_line(struct writer *writer, uint32_t number, const char *text)
{
    for (size_t i = 0; text && text[i]; i++)
        writer->failed |=
            ((uint8_t)text[i] < ' ' || text[i] == '\x7f') && !strchr("\t\n\r", text[i]);
    sli_put_text(writer, number, text);
}

static bool send_angle(struct sl_client *client, enum action action, float degrees)
{
    sli_end_steering(client);
    struct writer writer = sli_begin(client, BODY_INTENT);
    sli_put_float(&writer, action, degrees);
    return sli_finish(&writer);
}

bool sl_client_walk_to(struct sl_client *client, struct sl_point point)
{
    sli_end_steering(client);
    struct writer writer = begin_action(client, ACTION_WALK_TO);
    return finish_with_point(&writer, point);
}

bool sl_client_walk(struct sl_client *client, float direction_deg)
{
    return send_angle(client, ACTION_WALK_DEG, direction_deg);
}

bool sl_client_stop(struct sl_client *client)
{
    sli_end_steering(client);
    struct writer writer = begin_action(client, ACTION_STOP);
    return sli_finish(&writer);
}

bool sl_client_face(struct sl_client *client, float facing_deg)
{
    return send_angle(client, ACTION_FACE_DEG, facing_deg);
}

bool sl_client_cast(struct sl_client *client, uint32_t skill_id, uint32_t target_id)
{
    struct writer writer = begin_action(client, ACTION_CAST);
    sli_put_varint(&writer, 1, skill_id);
    if (target_id)
        sli_put_varint(&writer, 2, target_id);
    return sli_finish(&writer);
}

bool sl_client_cast_at(struct sl_client *client, uint32_t skill_id, struct sl_point point)
{
    struct writer writer = begin_action(client, ACTION_CAST);
    sli_put_varint(&writer, 1, skill_id);
    sli_open(&writer, 3);
    return finish_with_point(&writer, point);
}

bool sl_client_say(struct sl_client *client, enum sl_scope scope, const char *text,
                   const char *to_name)
{
    struct writer writer = begin_action(client, ACTION_SAY);
    sli_put_varint(&writer, 1, scope);
    put_line(&writer, 2, text);
    put_line(&writer, 3, to_name);
    return sli_finish(&writer);
}

bool sl_client_talk_to(struct sl_client *client, uint32_t npc_id)
{
    struct writer writer = sli_begin(client, BODY_INTENT);
    sli_put_varint(&writer, ACTION_TALK_TO, npc_id);
    return sli_finish(&writer);
}

bool sl_client_social(struct sl_client *client, enum sl_social_action action, enum sl_scope group,
                      const char *name)
{
    struct writer writer = begin_action(client, ACTION_SOCIAL);
    sli_put_varint(&writer, 1, action);
    sli_put_varint(&writer, 2, group);
    put_line(&writer, 3, name);
    return sli_finish(&writer);
}

static void put_value(struct writer *writer, struct sl_value value)
{
    if (value.type == SL_VALUE_INT && fabs(value.number) <= 0x1p53) {
        int64_t integer = (int64_t)value.number;
        sli_put_varint(writer, 1, (uint64_t)(integer < 0 ? -2 * integer - 1 : 2 * integer));
    } else if (value.type == SL_VALUE_FLOAT) {
        sli_put_double(writer, 2, value.number);
    } else if (value.type == SL_VALUE_BOOL) {
        sli_put_varint(writer, 3, value.number != 0);
    } else if (value.type == SL_VALUE_TEXT) {
        put_line(writer, 4, value.text ? value.text : "");
    } else {
        writer->failed = true;
    }
}

bool sl_client_request(struct sl_client *client, const char *name, const struct sl_value *arguments,
                       size_t argument_count)
{
    struct writer writer = begin_action(client, ACTION_REQUEST);
    writer.failed |= argument_count > MAX_REQUEST_ARGUMENTS;
    put_line(&writer, 1, name);
    for (size_t i = 0; i < argument_count; i++) {
        sli_open(&writer, 2);
        put_value(&writer, arguments[i]);
        sli_close(&writer);
    }
    return sli_finish(&writer);
}

bool sl_client_watch(struct sl_client *client, uint32_t scene_index, uint32_t focus_id)
{
    struct writer writer = sli_begin(client, BODY_WATCH);
    sli_put_varint(&writer, 1, scene_index);
    sli_put_varint(&writer, 2, focus_id);
    return sli_finish(&writer);
}
