#include "message_queue.h"

#include <common/array.h>
#include <proto/framing.h>

bool message_queue_add(struct message_queue *queue, uint8_t label, struct bytes field)
{
    uint8_t **list = label == LABEL_REFUSAL ? &queue->refusals : &queue->others;
    if (label == LABEL_REFUSAL && arrlenu(*list) + field.size > MAX_REFUSAL_QUEUE_BYTES)
        return false;
    arrput(*list, label);
    append_bytes(list, field.data, field.size);
    queue->bytes += (uint32_t)field.size;
    queue->combat_bytes += label == LABEL_COMBAT ? (uint32_t)field.size : 0;
    return true;
}

/* Of the field after the label at `offset`: a tag of one byte, a length and a body. */
static size_t field_bytes_at(const uint8_t *list, size_t offset)
{
    const uint8_t *field = list + offset + 1;
    struct bytes rest = {field + 1, arrlenu(list) - offset - 2}, body;
    frame_take(&rest, UINT32_MAX, &body);
    return (size_t)(rest.data - field);
}

size_t message_queue_first_bytes(const struct message_queue *queue)
{
    const uint8_t *list = queue->refusals ? queue->refusals : queue->others;
    return list ? field_bytes_at(list, 0) : 0;
}

/* Returns the room that is left. An emptied list becomes NULL. */
static size_t take_from(struct message_queue *queue, uint8_t **list, size_t room_bytes,
                        uint8_t **out, uint64_t bytes_by_label[LABEL_COUNT])
{
    size_t offset = 0;
    while (offset < arrlenu(*list)) {
        uint8_t label = (*list)[offset];
        size_t size = field_bytes_at(*list, offset);
        if (size > room_bytes) {
            arrdeln(*list, 0, offset);
            return 0;
        }
        append_bytes(out, *list + offset + 1, size);
        bytes_by_label[label] += size;
        queue->bytes -= (uint32_t)size;
        queue->combat_bytes -= label == LABEL_COMBAT ? (uint32_t)size : 0;
        room_bytes -= size;
        offset += 1 + size;
    }
    arrfree(*list);
    return room_bytes;
}

void message_queue_take(struct message_queue *queue, size_t room_bytes, uint8_t **out,
                        uint64_t bytes_by_label[LABEL_COUNT])
{
    room_bytes = take_from(queue, &queue->refusals, room_bytes, out, bytes_by_label);
    take_from(queue, &queue->others, room_bytes, out, bytes_by_label);
}

void message_queue_free(struct message_queue *queue)
{
    arrfree(queue->refusals);
    arrfree(queue->others);
}
