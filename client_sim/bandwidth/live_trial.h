/* Measures one mode on a real server, with a socket for each bot or each id of a trace. */
#pragma once

#include "study.h"

/* Fails if it could not be measured, or if its counts of bytes disagree. */
bool live_trial_run(const struct study *study, const struct run *run, const struct mode *mode,
                    struct outcome *outcome, struct failure *failure);
