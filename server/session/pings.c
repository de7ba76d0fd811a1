#include "pings.h"

#include <proto/sync.pb-c.h>

#include "session.h"

enum {
    /* The first byte of a ping: its field's number, and the wire type of a message. */
    PING_TAG = SL__CLIENT_MESSAGE__BODY_PING << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    NS_PER_US = 1000
};

static uint32_t since_tick_us(const struct sessions *sessions)
{
    if (!sessions->options.clock_ns)
        return 0;
    uint64_t since_us = (sessions->options.clock_ns() - sessions->clock.now_ns) / NS_PER_US;
    return since_us < UINT32_MAX ? (uint32_t)since_us : UINT32_MAX;
}

/* So that a journal accounts for all that a player was sent. */
static void note_pong(struct sessions *sessions, const struct session *session, uint64_t bytes)
{
    Sl__Command note = SL__COMMAND__INIT;
    note.player_id = session->player_id;
    note.body_case = SL__COMMAND__BODY_PONG_BYTES;
    note.pong_bytes = (uint32_t)bytes;
    if (note.player_id)
        session_queue_command(sessions, &note);
}

static void answer(struct sessions *sessions, struct session *session, struct bytes body)
{
    const Sl__ClientMessage *message =
        arena_unpack(&sessions->arena, &sl__client_message__descriptor, body);
    if (!message || message->body_case != SL__CLIENT_MESSAGE__BODY_PING || !message->ping->id)
        return;
    if (connection_is_backed_up(session->connection) ||
        !session_within_rate(sessions, session, RATE_PONGS))
        return;
    Sl__Pong pong = SL__PONG__INIT;
    pong.id = message->ping->id;
    pong.tick = (uint32_t)sessions->tick;
    pong.since_tick_us = since_tick_us(sessions);
    Sl__Frame frame = SL__FRAME__INIT;
    frame.pong = &pong;
    session_write(session, &frame);
    note_pong(sessions, session, 1 + sl__frame__get_packed_size(&frame)); /* 1 for its length */
}

void pings_answer(struct sessions *sessions, struct session *session)
{
    struct bytes stream, body;
    stream.data = connection_input(session->connection, &stream.size);
    size_t input_bytes = stream.size;
    size_t start =
        session->skip_bytes > session->scanned_bytes ? session->skip_bytes : session->scanned_bytes;
    if (start >= input_bytes || connection_written_bytes(session->connection) == 0)
        return; /* nothing new, or the Welcome is still to come */

    stream = (struct bytes){stream.data + start, input_bytes - start};
    while (frame_take(&stream, MAX_CLIENT_MESSAGE_BYTES, &body) == FRAME_READY)
        if (body.size && body.data[0] == PING_TAG)
            answer(sessions, session, body);
    session->scanned_bytes = input_bytes - stream.size;
}
