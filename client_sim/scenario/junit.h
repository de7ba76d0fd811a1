/* Results as JUnit XML, which CI systems display. */
#pragma once

#include "play.h"

/* Each file is one test case. Logs the cause of a failure. */
bool junit_write(const char *path, const struct result *results, size_t count);
