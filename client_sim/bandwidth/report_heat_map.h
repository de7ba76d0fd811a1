/* Where in each scene the cheapest mode's bytes were received. */
#pragma once

#include <stdio.h>

#include "study.h"

void chart_heat_maps(FILE *out, const struct study *study, const struct run *run);
