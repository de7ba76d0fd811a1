/* Keeps the server's time, from when its frames arrive and from its replies to pings. */
#pragma once

#include "state.h"

/* Something that the server sent at this tick, or fraction of one, has just arrived. */
void sli_note_arrival(struct sl_client *client, double tick, double now_ms);

void sli_apply_pong(struct sl_client *client, struct sl_bytes encoded, double now_ms);
void sli_ping_if_due(struct sl_client *client, double now_ms);

/* The tick whose frame is due about now. It is half a round trip behind the server's. */
double sli_arriving_tick(const struct sl_client *client, double now_ms);
