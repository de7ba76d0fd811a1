/* Hands events to the caller: at once to its callback, or else through a queue. */
#pragma once

#include "state.h"

/* `storage` is the heap block, or NULL, that the event points into. This takes it over. */
void sli_emit(struct sl_client *client, struct sl_event *event, void *storage);

/* An event with nothing in its union. The bytes are copied if it is queued. */
void sli_emit_encoded(struct sl_client *client, enum sl_event_type type, struct sl_bytes encoded);

void sli_emit_about(struct sl_client *client, enum sl_event_type type, const struct entity *entity,
                    uint32_t property_id);

void sli_free_events(struct sl_client *client);
