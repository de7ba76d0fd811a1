/* A finished study as JSON. docs/labs.md lists the keys. */
#pragma once

#include <jansson.h>

#include "study.h"

json_t *study_to_json(const struct study *study);
