/* Measures one mode on one run. */
#pragma once

#include "study.h"

/* Logs why, and returns false, if it could not be measured or its counts disagree. */
bool trial_run(const struct study *study, const struct run *run, const struct mode *mode,
               struct outcome *outcome);

/* Fills in every run's outcomes. Each trial has a process of its own, `study->jobs` at a time. */
bool trials_run_all(const struct study *study);
