/* Why something could not be done, as one line for the user. */
#pragma once

#include <stdbool.h>

struct failure {
    char text[1024];
};

/* Sets the text and returns false, so that a caller can `return failed(...)`. */
bool failed(struct failure *failure, const char *format, ...) __attribute__((format(printf, 2, 3)));
