/* Moves the player at once, and agrees with the server later.
 *
 *     acknowledged     sent, and pending          being gathered
 *     ------------o------->o------->o------->o- - ->  drawn here, plus what is left of a correction
 *
 * Input is added up over a tick's length and then sent as one move. The part gathered so far is
 * drawn as a shorter step, so the player starts, turns and stops in the very frame of the input. */
#pragma once

#include "state.h"

/* The scene has changed, so the position and the walls are unknown until the server sends them. */
void sli_predict_new_scene(struct sl_client *client);

void sli_apply_walls(struct sl_client *client, struct sl_bytes walls);
void sli_apply_ack(struct sl_client *client, struct sl_bytes encoded, double now_ms);

/* Gathers the input until now, and sends the moves that this completes. */
void sli_predict_until(struct sl_client *client, double now_ms);

/* Sends what is left of the input now, so that no later move undoes an intent such as walk_to. */
void sli_end_steering(struct sl_client *client);
