/* The report's charts. Each carries its own title, units and labels, and a mode's name is also
 * the CSS class that gives its colour. */
#pragma once

#include <stdio.h>

#include "study.h"

enum {
    CHART_WIDTH = 340 /* which a phone shows whole */
};

/* Payload and wire bytes of each mode. */
void chart_ladder(FILE *out, const struct study *study, const struct run *run);

/* Each mode's bytes against its largest error, for each level. */
void chart_errors(FILE *out, const struct study *study, const struct run *run);

/* The cheapest mode's error as the round trip grows, with and without loss, for each level. */
void chart_delay(FILE *out, const struct study *study, const struct run *run);

/* How bytes change over the sweeps from a main run. Each draws nothing when there is none. */
void chart_population(FILE *out, const struct study *study, const struct run *run);
void chart_view_radius(FILE *out, const struct study *study, const struct run *run);
