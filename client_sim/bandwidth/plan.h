/* Works out a study's runs from the arguments, and opens the files that they name. */
#pragma once

#include "arguments.h"

/* Exits on bad usage. Returns false, having said why, when a file is bad. */
bool plan_study(struct study *study, const struct arguments *arguments);
