/* A server's byte stream, into a client that steers and draws everything between the pieces. */
#include <assert.h>
#include <string.h>

#include <sightline/client.h>

enum {
    PIECE_BYTES = 61
};

static size_t draw(struct sl_client *client, double now_ms)
{
    size_t text_bytes = 0;
    for (const struct sl_event *event; (event = sl_client_poll_event(client));)
        if (event->type == SL_EVENT_CHAT)
            text_bytes += strlen(event->chat.speaker_name) + strlen(event->chat.text);
    const struct sl_entity *entity;
    for (uint32_t place = 0; (entity = sl_client_entity_at(client, place)); place++) {
        assert(sl_client_find(client, entity->id) == entity);
        sl_client_pose(client, entity, now_ms);
        for (uint32_t id = 0; sl_client_property(client, id); id++) {
            const struct sl_value *value = sl_client_value(client, entity, id);
            text_bytes += value ? strlen(value->text) : 0;
        }
    }
    sl_client_predicted_pose(client);
    return text_bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct sl_client *client = sl_client_create(&SL_OPTIONS(.own_entity_only = size % 4 == 0));
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        double now_ms = (double)at;
        sl_client_receive(client, data + at, size - at < PIECE_BYTES ? size - at : PIECE_BYTES,
                          now_ms);
        sl_client_steer(client, (float)at, 1, 0, now_ms);
        sl_client_update(client, now_ms);
        volatile size_t text_bytes = draw(client, now_ms);
        (void)text_bytes;
    }
    sl_client_destroy(client);
    return 0;
}
