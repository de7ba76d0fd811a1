/* A number as a spreadsheet writes it, with either decimal mark and perhaps grouped thousands. */
#pragma once

#include <stdbool.h>

struct written_number {
    double value;      /* when ambiguous, with the mark taken as decimal */
    char decimal_mark; /* '.' or ',', written or implied by the grouping; 0 when nothing shows */
    bool ambiguous;    /* such as 1,250: a thousand times `value` if the mark groups digits */
};

/* `unit`, unless NULL, may follow the digits. False for anything else, infinity and NaN too. */
bool written_number_parse(const char *text, const char *unit, struct written_number *number);
