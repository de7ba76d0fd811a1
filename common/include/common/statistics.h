/* Summaries of measured samples. */
#pragma once

#include <stddef.h>

/* The nearest-rank percentile (50 is the median), or 0 of no samples. Sorts the samples. */
double percentile(double *samples, size_t count, double percent);
