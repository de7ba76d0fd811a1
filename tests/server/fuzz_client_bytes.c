/* A client's stream, through the framing and the decoder. Whatever they let through must be fit
 * for the world, and must survive the trip through the command queue. */
#include <assert.h>
#include <math.h>

#include <common/array.h>
#include <proto/text.h>
#include <session/decode.h>
#include <session/limits.h>

static void check_point(const Sl__Point *point)
{
    assert(isfinite(point->x) && isfinite(point->y));
}

static void check_text(ProtobufCBinaryData text)
{
    assert(text.len <= MAX_CHAT_BYTES);
    char *terminated = text_from_bytes(bytes_of_field(text));
    char *folded = name_fold(bytes_of_field(text));
    assert(folded && strlen(terminated) == text.len && !strpbrk(terminated, "\n\r\x1b"));
    free(folded);
    free(terminated);
}

static void check_request(const Sl__RequestIntent *request)
{
    check_text(request->name);
    assert(request->n_arguments <= MAX_REQUEST_ARGUMENTS);
    for (size_t i = 0; i < request->n_arguments; i++) {
        const Sl__Value *value = request->arguments[i];
        assert(value->type_case != SL__VALUE__TYPE__NOT_SET && !value->base.n_unknown_fields);
        assert(value->type_case != SL__VALUE__TYPE_NUMBER || isfinite(value->number));
        if (value->type_case == SL__VALUE__TYPE_TEXT)
            check_text(value->text);
    }
}

static void check_intent(const Sl__Intent *intent)
{
    switch (intent->action_case) {
    case SL__INTENT__ACTION_WALK_TO:
        check_point(intent->walk_to);
        break;
    case SL__INTENT__ACTION_WALK_DEG:
    case SL__INTENT__ACTION_FACE_DEG:
        assert(isfinite(intent->walk_deg));
        break;
    case SL__INTENT__ACTION_CAST:
        if (intent->cast->aim_case == SL__CAST_INTENT__AIM_POINT)
            check_point(intent->cast->point);
        break;
    case SL__INTENT__ACTION_SAY:
        assert((unsigned)intent->say->scope <= SL__SCOPE__SCOPE_WHISPER);
        check_text(intent->say->text);
        check_text(intent->say->to_name);
        break;
    case SL__INTENT__ACTION_SOCIAL:
        assert((unsigned)intent->social->group <= SL__SCOPE__SCOPE_WHISPER);
        check_text(intent->social->name);
        break;
    case SL__INTENT__ACTION_REQUEST:
        check_request(intent->request);
        break;
    case SL__INTENT__ACTION_MOVE:
        assert(intent->move->direction <= UINT16_MAX && intent->move->facing <= UINT16_MAX);
        break;
    default:
        assert(intent->action_case != SL__INTENT__ACTION__NOT_SET);
    }
}

static void check_survives_packing(const Sl__Intent *intent)
{
    uint8_t *packed = NULL;
    frame_append(&packed, &intent->base);
    struct bytes stream = {packed, arrlenu(packed)}, body;
    enum frame_status status = frame_take(&stream, SIZE_MAX, &body);
    assert(status == FRAME_READY);
    Sl__Intent *unpacked = sl__intent__unpack(NULL, body.size, body.data);
    assert(unpacked);
    check_intent(unpacked);
    sl__intent__free_unpacked(unpacked, NULL);
    arrfree(packed);
}

static void check_message(const Sl__ClientMessage *message)
{
    if (message->body_case == SL__CLIENT_MESSAGE__BODY_INTENT) {
        if (decode_tidy_intent(message->intent) != SL__REFUSAL__CAUSE__UNSPECIFIED)
            return;
        check_intent(message->intent);
        check_survives_packing(message->intent);
    } else if (message->body_case == SL__CLIENT_MESSAGE__BODY_LOGIN && !message->login->spectator) {
        assert(message->login->key.len <= MAX_KEY_BYTES);
        if (name_is_valid(bytes_of_field(message->login->name)))
            check_text(message->login->name);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {.max_bytes = MAX_DECODED_BYTES};
    struct bytes stream = {data, size}, body;
    while (frame_take(&stream, MAX_CLIENT_MESSAGE_BYTES, &body) == FRAME_READY) {
        Sl__Reason reason;
        const Sl__ClientMessage *message = decode_client_message(&arena, body, &reason);
        assert(!message == (reason != SL__REASON__REASON_UNSPECIFIED));
        if (message)
            check_message(message);
    }
    size_t frame_bytes = decode_frame_bytes(stream);
    assert(frame_bytes == 0 || frame_bytes > stream.size || frame_bytes > MAX_CLIENT_MESSAGE_BYTES);
    arena_free(&arena);
    return 0;
}
