/* The statements that judge. One that doesn't hold writes why to the stage's report and returns
 * true all the same, so that the scenario goes on. */
#pragma once

#include "stage.h"

extern const struct key MIRROR_KEYS[], BYE_KEYS[];

bool expect_sees(struct stage *stage, const struct statement *statement);
bool expect_effects(struct stage *stage, const struct statement *statement);
bool expect_shows(struct stage *stage, const struct statement *statement);
bool expect_nothing(struct stage *stage, const struct statement *statement);
bool expect_count(struct stage *stage, const struct statement *statement);
bool expect_some(struct stage *stage, const struct statement *statement);
bool expect_dropped(struct stage *stage, const struct statement *statement);

bool expect_has(struct stage *stage, const struct statement *statement);
bool expect_gone(struct stage *stage, const struct statement *statement);
bool expect_within(struct stage *stage, const struct statement *statement);
bool expect_beyond(struct stage *stage, const struct statement *statement);
bool expect_counters(struct stage *stage, const struct statement *statement);
