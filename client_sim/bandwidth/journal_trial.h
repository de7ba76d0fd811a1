/* Measures one mode on a recorded run. The server's own world and sync run in this process: the
 * journal's commands drive the one, and the other's frames go straight into mirrors. */
#pragma once

#include "study.h"

/* Fails if the replay parts from the recording, or if its counts of bytes disagree. */
bool journal_trial_run(const struct study *study, const struct run *run, const struct mode *mode,
                       struct outcome *outcome, struct failure *failure);
