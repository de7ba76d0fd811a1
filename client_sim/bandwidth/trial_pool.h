/* Runs trials side by side. In lock-step either the server or its clients are waiting, so one
 * trial keeps only one core busy. */
#pragma once

#include "study.h"

/* Fills in every run's outcomes. Each trial has a process of its own, `study->jobs` at a time. */
bool trials_run_all(const struct study *study);
