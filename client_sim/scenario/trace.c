#include "trace.h"

#include "facts.h"

static void write_heading(struct trace *trace, uint32_t tick)
{
    if (tick != trace->tick)
        fprintf(trace->stream, "tick %u\n", tick);
    trace->tick = tick;
}

void trace_statement(struct trace *trace, uint32_t tick, const struct statement *statement,
                     bool has_failed)
{
    if (!trace)
        return;
    write_heading(trace, tick);
    fprintf(trace->stream, "  line %-4u %s%s\n", statement->line.place.line, statement->line.source,
            has_failed ? "  <- FAILED" : "");
}

void trace_notes(struct trace *trace, uint32_t tick, const json_t *notes)
{
    for (size_t i = 0; trace && i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        write_heading(trace, tick);
        fprintf(trace->stream, "  %-9s %s\n", fact_text(note, "kind"), fact_text(note, "text"));
    }
}
