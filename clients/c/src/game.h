/* What the welcome says of the game, and which of its skills the player has ready. */
#pragma once

#include "state.h"

bool sli_apply_welcome(struct sl_client *client, struct sl_bytes welcome);

/* Either may be absent. */
void sli_apply_skills(struct sl_client *client, struct sl_bytes own_skills,
                      struct sl_bytes cooldowns);

void sli_free_game(struct game *game);
