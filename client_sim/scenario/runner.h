/* Plays statements on a stage, and runs its ticks with the checks that every scenario gets. */
#pragma once

#include "stage.h"

/* Each returns false, with the stage's failure set, when the scenario cannot go on. */

/* Takes a stage with its scenario, its report and a running server. */
bool runner_open(struct stage *stage);

bool runner_play(struct stage *stage, const struct statement *statements, size_t count);
bool runner_tick(struct stage *stage);

/* Fails when the server dropped a player and no expectation said so. */
bool runner_check_drops(struct stage *stage);

/* Fails when a script failed and no expectation is about that. */
bool runner_check_scripts(struct stage *stage);

/* Leaves the failed lines to the caller. */
void runner_close(struct stage *stage);
