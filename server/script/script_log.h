/* What scripts print and how they fail: for the server's log, and for the tick's notes. */
#pragma once

#include "state.h"

/* The log gets the same error once in a period, and a bounded number of lines in all. */
void script_log_error(struct script_log *log, const char *text);
void script_log_print(struct script_log *log, const char *text);

void script_log_begin_tick(struct script_log *log);
void script_log_free(struct script_log *log);
