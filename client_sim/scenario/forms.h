/* The language as a table. */
#pragma once

#include "form.h"

/* The first form that fits a line wins. A NULL pattern ends the table. */
extern const struct form FORMS[];
