#include "send_batch.h"

#include <string.h>
#include <sys/socket.h>

#include <common/array.h>

/* A write's bytes lie together, so it can grow only at the end of the batch's. */
static void move_to_end(struct send_batch *batch, struct pending_write *pending)
{
    size_t end = arrlenu(batch->bytes);
    if (pending->offset + pending->size == end)
        return;
    arrsetlen(batch->bytes, end + pending->size);
    memcpy(batch->bytes + end, batch->bytes + pending->offset, pending->size);
    pending->offset = end;
}

void send_batch_add(struct send_batch *batch, struct send_stream *stream, const uint8_t *bytes,
                    size_t size)
{
    if (!send_batch_has(batch, stream)) {
        stream->batch_number = batch->number;
        stream->place = (uint32_t)arrlenu(batch->writes);
        struct pending_write empty = {stream, stream->socket, .offset = arrlenu(batch->bytes)};
        arrput(batch->writes, empty);
    }
    struct pending_write *pending = &batch->writes[stream->place];
    move_to_end(batch, pending);
    append_bytes(&batch->bytes, bytes, size);
    pending->size += size;
}

void send_batch_try(struct send_batch *batch, size_t place)
{
    struct pending_write *pending = &batch->writes[place];
    ssize_t sent =
        send(pending->socket, batch->bytes + pending->offset, pending->size, MSG_NOSIGNAL);
    pending->is_tried = true;
    if (sent > 0) {
        pending->offset += (size_t)sent;
        pending->size -= (size_t)sent;
    }
}

void send_batch_hand_over(struct send_batch *batch, struct send_batch *next,
                          send_unsent_fn on_unsent)
{
    next->number = batch->number + 1;
    for (size_t i = 0; i < arrlenu(batch->writes); i++) {
        const struct pending_write *pending = &batch->writes[i];
        if (!pending->is_tried)
            send_batch_add(next, pending->stream, batch->bytes + pending->offset, pending->size);
        else if (pending->size)
            on_unsent(pending->stream->owner, batch->bytes + pending->offset, pending->size);
    }
    next->carried_count = arrlenu(next->writes);
    arrclear(batch->writes);
    arrclear(batch->bytes);
}

void send_batch_release(struct send_batch *batch)
{
    arrfree(batch->writes);
    arrfree(batch->bytes);
}
