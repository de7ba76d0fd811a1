#include "queue.h"

#include "errors.h"

enum {
    MAX_QUEUED_EVENTS = 1 << 20
};

static size_t queued_count(const struct sl_client *client)
{
    return client->events.size / sizeof(struct queued_event);
}

void sli_emit(struct sl_client *client, struct sl_event *event, void *storage)
{
    event->tick = client->stats.tick;
    struct queued_event *queued = NULL;
    if (client->options.on_event)
        client->options.on_event(client->options.context, event);
    else if (queued_count(client) - client->polled_count >= MAX_QUEUED_EVENTS)
        sli_break(client, "over a million events wait to be polled");
    else
        queued = sli_extend(client, &client->events, sizeof *queued);
    if (queued)
        *queued = (struct queued_event){*event, storage};
    else
        free(storage);
}

void sli_emit_encoded(struct sl_client *client, enum sl_event_type type, struct sl_bytes encoded)
{
    void *copy = NULL;
    if (!client->options.on_event && encoded.size) {
        copy = sli_allocate(client, encoded.size, 1);
        if (!copy)
            return;
        encoded.data = memcpy(copy, encoded.data, encoded.size);
    }
    sli_emit(client, &(struct sl_event){.type = type, .encoded = encoded}, copy);
}

void sli_emit_about(struct sl_client *client, enum sl_event_type type, const struct entity *entity,
                    uint32_t property_id)
{
    struct sl_entity_change change = {entity->shown.id, entity->shown.level, property_id};
    sli_emit(client, &(struct sl_event){.type = type, .entity = change}, NULL);
}

const struct sl_event *sl_client_poll_event(struct sl_client *client)
{
    free(client->polled.storage);
    client->polled.storage = NULL;
    if (client->polled_count == queued_count(client))
        return NULL;
    struct queued_event *queue = (struct queued_event *)client->events.bytes;
    client->polled = queue[client->polled_count++];

    /* Moving the rest up only once half is gone keeps a poll's cost constant on average. */
    if (client->polled_count * 2 >= queued_count(client)) {
        client->events.size -= client->polled_count * sizeof *queue;
        memmove(queue, queue + client->polled_count, client->events.size);
        client->polled_count = 0;
    }
    return &client->polled.event;
}

void sli_free_events(struct sl_client *client)
{
    while (sl_client_poll_event(client))
        continue;
    sli_free_buffer(&client->events);
}
