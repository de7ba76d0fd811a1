/* A client's life, and the stream that it cuts into frames. */
#include "clock.h"
#include "errors.h"
#include "frame.h"
#include "game.h"
#include "prediction.h"
#include "queue.h"
#include "table.h"

enum {
    MAX_FRAME_BYTES = 16 << 20,
    MAX_LENGTH_BYTES = 5,
};

struct sl_client *sl_client_create(const struct sl_options *options)
{
    struct sl_client *client = calloc(1, sizeof *client);
    if (client && options)
        memcpy(&client->options, options,
               options->size < sizeof *options ? options->size : sizeof *options);
    return client;
}

void sl_client_destroy(struct sl_client *client)
{
    if (!client)
        return;
    sli_free_events(client);
    sli_free_table(&client->table);
    sli_free_game(&client->game);
    sli_free_buffer(&client->input);
    sli_free_buffer(&client->output);
    free(client->scene_text);
    free((uint32_t *)client->view.observer_ids);
    free((uint8_t *)client->prediction.grid.blocked);
    free(client);
}

const struct sl_stats *sl_client_stats(const struct sl_client *client)
{
    return &client->stats;
}

/* When the stream starts with a whole frame, points `frame` at it and moves the stream past it. */
static bool take_frame(struct sl_client *client, struct sl_bytes *stream, struct sl_bytes *frame)
{
    uint64_t length = 0;
    size_t used = 0;
    do {
        if (used == stream->size)
            return false;
        length |= (uint64_t)(stream->data[used] & 0x7f) << 7 * used;
        if (length > MAX_FRAME_BYTES || used == MAX_LENGTH_BYTES)
            return sli_break(client, "the server sent a frame over the size limit");
    } while (stream->data[used++] & 0x80);
    if (length > stream->size - used)
        return false;
    *frame = (struct sl_bytes){stream->data + used, (size_t)length};
    *stream = (struct sl_bytes){frame->data + length, stream->size - used - frame->size};
    return true;
}

/* Returns what is left over, which starts a frame that is still on its way. */
static struct sl_bytes apply_frames(struct sl_client *client, struct sl_bytes stream, double now_ms)
{
    struct sl_bytes frame = {0};
    while (!client->is_broken && take_frame(client, &stream, &frame))
        sli_apply_frame(client, frame, now_ms);
    return stream;
}

static void keep_input(struct sl_client *client, struct sl_bytes bytes)
{
    void *room = bytes.size ? sli_extend(client, &client->input, bytes.size) : NULL;
    if (room)
        memcpy(room, bytes.data, bytes.size);
}

bool sl_client_receive(struct sl_client *client, const void *bytes, size_t size, double now_ms)
{
    struct buffer *input = &client->input;
    if (client->is_broken)
        return false;
    if (input->size == 0) {
        keep_input(client, apply_frames(client, (struct sl_bytes){bytes, size}, now_ms));
        return client->stats.violations == 0;
    }
    keep_input(client, (struct sl_bytes){bytes, size});
    struct sl_bytes rest =
        apply_frames(client, (struct sl_bytes){input->bytes, input->size}, now_ms);
    if (rest.size == 0)
        sli_free_buffer(input);
    else if (rest.size < input->size)
        memmove(input->bytes, rest.data, input->size = rest.size);
    return client->stats.violations == 0;
}

void sl_client_update(struct sl_client *client, double now_ms)
{
    sli_predict_until(client, now_ms);
    if (client->has_welcome && !client->has_bye)
        sli_ping_if_due(client, now_ms);
}
