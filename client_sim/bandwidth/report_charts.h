/* The report's charts. Each carries its own title, units and labels, and a mode's name is also
 * the CSS class that gives its colour. */
#pragma once

#include <stdio.h>

#include "study.h"

/* Payload and wire bytes of each mode, with its savings. */
void chart_ladder(FILE *out, const struct study *study, const struct run *run);

/* Each mode's bytes against its largest error, for each level. */
void chart_errors(FILE *out, const struct study *study, const struct run *run);

/* How bytes change from a main run over its behaviour's runs of one series, if it has any. */
void chart_sweep(FILE *out, const struct study *study, const struct run *main_run,
                 enum series series);
