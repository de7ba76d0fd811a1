/* Applies a frame, part by part in the protocol's order. */
#pragma once

#include "state.h"

/* Takes a frame without its length. */
void sli_apply_frame(struct sl_client *client, struct sl_bytes encoded, double now_ms);
