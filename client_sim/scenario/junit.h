/* Results as JUnit XML, which CI systems display. */
#pragma once

#include "play.h"

/* Each file is one test case. */
void junit_write(FILE *stream, const struct result *results, size_t count);
