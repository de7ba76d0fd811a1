#include "csv_records.h"

#include <common/array.h>
#include <common/spelling.h>
#include <formats/table_column.h>

#define PARSER_OPTIONS (CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_APPEND_NULL)

static void add_field(void *bytes, size_t size, void *context)
{
    struct csv_records *records = context;
    if (!size && records->unread.separator == ' ')
        return; /* a run of spaces is one separator */
    const char *text = size ? bytes : "";
    char *tidied = NULL;
    if (size && (text[0] <= ' ' || text[size - 1] <= ' ' || !spelling_is_ascii(text))) {
        text = tidied = spelling_tidied(text);
        size = strlen(text);
    }
    arrput(records->text_starts, arrlenu(records->texts));
    append_bytes(&records->texts, text, size + 1);
    free(tidied);
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    ((struct csv_records *)context)->complete = true;
}

static void start_parser(struct csv_records *records)
{
    csv_init(&records->parser, PARSER_OPTIONS);
    csv_set_delim(&records->parser, (unsigned char)records->unread.separator);
    csv_set_realloc_func(&records->parser, reallocate);
}

void csv_records_open(struct csv_records *records, struct csv_span span)
{
    *records = (struct csv_records){.unread = span};
    start_parser(records);
}

void csv_records_close(struct csv_records *records)
{
    csv_free(&records->parser);
    arrfree(records->texts);
    arrfree(records->text_starts);
}

static void abandon_record(struct csv_records *records, const char *fault)
{
    records->fault = fault;
    records->complete = true;
    csv_free(&records->parser);
    start_parser(records);
}

/* A quote inside a cell that did not start with one is plain text, as in 5" blade. */
static bool parse_bytes(struct csv_records *records, const char *bytes, size_t size)
{
    struct csv_parser *parser = &records->parser;
    size_t parsed = 0;
    while ((parsed += csv_parse(parser, bytes + parsed, size - parsed, add_field, end_record,
                                records)) < size) {
        if (parser->quoted)
            return false;
        csv_set_opts(parser, PARSER_OPTIONS & ~CSV_STRICT);
        parsed += csv_parse(parser, bytes + parsed, 1, add_field, end_record, records);
        csv_set_opts(parser, PARSER_OPTIONS);
    }
    return true;
}

/* Most programs that write tabs quote nothing, so a cell may start with a quote of its own. */
static void parse_without_quoting(struct csv_records *records, const char *line, size_t size)
{
    abandon_record(records, NULL);
    arrclear(records->texts);
    arrclear(records->text_starts);
    csv_set_quote(&records->parser, '\0');
    csv_parse(&records->parser, line, size, add_field, end_record, records);
    csv_fini(&records->parser, add_field, end_record, records);
    csv_set_quote(&records->parser, CSV_QUOTE);
}

static void parse_next_line(struct csv_records *records, const char *record_start)
{
    struct csv_span *unread = &records->unread;
    const char *line = unread->start, *line_end = memchr(line, '\n', (size_t)(unread->end - line));
    unread->start = line_end ? line_end + 1 : unread->end;
    unread->first_line++;

    size_t size = (size_t)(unread->start - line);
    if (unread->start - record_start > MAX_TABLE_ROW_BYTES) {
        abandon_record(records, "the row is longer than the limit of 1 MiB; is a quote left open?");
    } else if (!parse_bytes(records, line, size)) {
        if (unread->separator == '\t' && line == record_start)
            parse_without_quoting(records, line, size);
        else
            abandon_record(records, "a quote is out of place; put the whole cell in quotes, and "
                                    "double each quote inside it");
    } else if (unread->start == unread->end &&
               csv_fini(&records->parser, add_field, end_record, records) != 0) {
        abandon_record(records, "a quote opens here and never closes");
    }
}

bool csv_records_next(struct csv_records *records)
{
    while (records->unread.start < records->unread.end) {
        const char *record_start = records->unread.start;
        arrclear(records->texts);
        arrclear(records->text_starts);
        records->line = records->unread.first_line;
        records->fault = NULL;
        records->complete = false;
        while (!records->complete && records->unread.start < records->unread.end)
            parse_next_line(records, record_start);

        bool has_text = arrlenu(records->texts) > csv_field_count(records);
        if (has_text || records->fault)
            return true;
    }
    return false;
}

size_t csv_field_count(const struct csv_records *records)
{
    return arrlenu(records->text_starts);
}

const char *csv_field(const struct csv_records *records, size_t position)
{
    if (position >= csv_field_count(records))
        return "";
    return (const char *)records->texts + records->text_starts[position];
}
