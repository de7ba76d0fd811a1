/* Why a connection ends, in words. */
#pragma once

#include <stdbool.h>

#include <proto/session.pb-c.h>

enum {
    REASON_LIMIT = 32 /* above every Reason */
};

/* For a counter. NULL for a number that is no reason. */
const char *reason_label(unsigned reason);

/* For people. */
const char *reason_detail(Sl__Reason reason);

/* Not worth a warning in the log. */
bool reason_is_routine(Sl__Reason reason);
