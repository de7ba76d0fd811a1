/* Finds the form that a line's words fit. */
#pragma once

#include "form.h"

/* Sets the statement's form and values from its line, or reports why no form fits. */
bool patterns_match(struct parser *parser, struct statement *statement);
