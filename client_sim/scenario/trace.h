/* `--trace`: each tick's statements, and the game's notes on what came of them. */
#pragma once

#include "document.h"

struct trace {
    FILE *stream;
    uint32_t tick; /* whose heading was written last; 0 for none */
};

/* Each does nothing with a NULL trace. */
void trace_statement(struct trace *trace, uint32_t tick, const struct statement *statement,
                     bool has_failed);
void trace_notes(struct trace *trace, uint32_t tick, const json_t *notes);
