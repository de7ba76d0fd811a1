/* Turns the protocol's messages into events. */
#pragma once

#include "state.h"

void sli_apply_message(struct sl_client *client, struct sl_bytes message);
void sli_apply_combat_summary(struct sl_client *client, struct sl_bytes summary);
void sli_apply_bye(struct sl_client *client, struct sl_bytes encoded);
