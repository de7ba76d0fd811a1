/* What `--html` records of a scenario, as the JSON that page/playback/playback.js reads. */
#pragma once

#include "stage.h"

struct playback *playback_create(void);

/* Each of these three does nothing with NULL. */
void playback_add_statement(struct playback *playback, uint32_t tick,
                            const struct statement *statement);
void playback_add_tick(struct playback *playback, const struct stage *stage);

/* Fetches the maps of the scenes that were seen, from the stage's running server. */
bool playback_add_maps(struct playback *playback, const struct stage *stage,
                       struct failure *failure);

/* Frees the playback, and returns its record, which the caller owns. `report` is all that the stage
 * has reported. */
json_t *playback_finish(struct playback *playback, const struct stage *stage, const char *report);
