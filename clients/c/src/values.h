/* Properties and statuses: reads Frame.values, and forgets what a level no longer tells. */
#pragma once

#include "state.h"

void sli_apply_values(struct sl_client *client, struct sl_bytes values);

/* Call it when the entity has moved to a farther level. */
void sli_forget_hidden_values(const struct sl_client *client, struct entity *entity);
