/* cmocka with the headers that it needs first, and the assertions that it lacks. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#ifdef __clang_analyzer__
/* cmocka doesn't declare that a failed assertion never returns. */
#include <stdlib.h>
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#endif

/* Unlike assert_float_equal, this fails on NaN. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_value = (double)(actual), expected_value = (double)(expected);               \
        if (!(fabs(actual_value - expected_value) <= (double)(tolerance)))                         \
            fail_msg("%s is %g, not %g", #actual, actual_value, expected_value);                   \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_text = (text), *wanted_part = (part);                                    \
        if (!strstr(whole_text, wanted_part))                                                      \
            fail_msg("no \"%s\" in \"%s\"", wanted_part, whole_text);                              \
    } while (0)
