#include <formats/table.h>

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <common/spelling.h>

#include "table_header.h"
#include "written_number.h"

enum {
    SURVEYED_ROWS = 10000
};

/* What the first rows show of how the file was saved. */
struct dialect {
    bool decimal_points, decimal_commas;
    bool three_decimals; /* 2.500, with the customary mark, where a fraction is allowed */
    size_t fewest_fields;
};

struct table {
    const char *file_name;
    struct problems *problems;
    struct table_header header;
    struct dialect dialect;
    struct csv_records records;
    size_t row_count, max_rows;
    struct table_row row;
};

/* An id may be "#12", so a bare '#' starts a comment only in a row with nothing else. A Markdown
 * fence is what a table pasted from a chat has around it. */
static bool is_comment(const struct csv_records *records)
{
    const char *first = csv_field(records, 0);
    if (first[0] == '#' && first[1] == ' ')
        return true;
    if (first[0] != '#' && first[0] != '`')
        return false;
    for (size_t field = 1; field < csv_field_count(records); field++) {
        if (*csv_field(records, field))
            return false;
    }
    return true;
}

/* A line drawn with dashes, as under a header in Markdown or a database's shell. */
static bool is_rule(const struct csv_records *records)
{
    for (size_t field = 0; field < csv_field_count(records); field++) {
        const char *text = csv_field(records, field);
        if (text[strspn(text, "-=+: ")])
            return false;
    }
    return true;
}

static bool next_data_record(const struct table_header *header, struct csv_records *records)
{
    while (csv_records_next(records)) {
        if (records->fault ||
            !(is_comment(records) || is_rule(records) || table_header_repeats(header, records)))
            return true;
    }
    return false;
}

static char customary_decimal_mark(const struct table_header *header)
{
    return header->body.separator == ';' ? ',' : '.';
}

static void note_dialect(struct dialect *dialect, const struct table_header *header,
                         const struct csv_records *records)
{
    if (csv_field_count(records) < dialect->fewest_fields)
        dialect->fewest_fields = csv_field_count(records);
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        const char *text = csv_field(records, header->field_of_column[i]);
        struct written_number number;
        if (column->kind == CELL_TEXT || column->is_late ||
            !written_number_parse(text, column->unit, &number))
            continue;
        if (number.ambiguous) {
            dialect->three_decimals |= column->kind == CELL_NUMBER &&
                                       number.decimal_mark == customary_decimal_mark(header);
            continue;
        }
        dialect->decimal_points |= number.decimal_mark == '.';
        dialect->decimal_commas |= number.decimal_mark == ',';
    }
}

static struct dialect survey(const struct table_header *header)
{
    struct dialect dialect = {.fewest_fields = SIZE_MAX};
    struct csv_records records;
    csv_records_open(&records, header->body);
    for (size_t row = 0; row < SURVEYED_ROWS && next_data_record(header, &records); row++)
        note_dialect(&dialect, header, &records);
    csv_records_close(&records);
    return dialect;
}

struct table *table_open(const struct text_file *file, const struct table_column *columns,
                         size_t column_count, size_t max_rows, struct problems *problems)
{
    assert(column_count <= MAX_TABLE_COLUMNS);
    struct table_header header = {.columns = columns, .column_count = column_count};
    if (!table_header_find(&header, file, problems))
        return NULL;

    struct table *table = allocate_zeroed(1, sizeof *table);
    table->file_name = file->name;
    table->problems = problems;
    table->header = header;
    table->dialect = survey(&header);
    table->max_rows = max_rows;
    csv_records_open(&table->records, header.body);
    return table;
}

void table_close(struct table *table)
{
    if (table)
        csv_records_close(&table->records);
    free(table);
}

bool table_has_column(const struct table *table, size_t position)
{
    return table->header.field_of_column[position] != NO_FIELD;
}

const char *table_heading(const struct table *table, size_t position)
{
    return table->header.found[position].text;
}

bool table_has_unknown_columns(const struct table *table)
{
    return table->header.has_unknown_columns;
}

struct place table_header_place(const struct table *table)
{
    return table->header.place;
}

/* Is 1,250 a little over one, or over a thousand? The other numbers tell, or else the separator
 * does. Returns false when neither can. */
static bool settle_ambiguity(const struct table *table, const struct table_column *column,
                             struct written_number *number)
{
    struct dialect dialect = table->dialect;
    bool is_decimal;
    if (dialect.decimal_points != dialect.decimal_commas) {
        is_decimal = dialect.decimal_points == (number->decimal_mark == '.');
    } else {
        is_decimal = number->decimal_mark == customary_decimal_mark(&table->header);
        bool is_whole = column->kind == CELL_WHOLE_NUMBER;
        bool suits_column = is_decimal ? !is_whole || dialect.three_decimals : is_whole;
        if (dialect.decimal_points || !suits_column)
            return false;
    }
    if (!is_decimal)
        number->value = round(number->value * 1000);
    return true;
}

bool table_read_number(const struct table *table, const struct table_column *column,
                       struct table_cell *cell, struct problems *problems)
{
    struct written_number number;
    if (!written_number_parse(cell->text, column->unit, &number))
        return report_problem(problems, cell->place, "%s is \"%s\", which is not a number%s%s",
                              column->name, cell->text, column->unit ? " of " : "",
                              column->unit ? column->unit : "");
    if (number.ambiguous && !settle_ambiguity(table, column, &number))
        return report_problem(problems, cell->place,
                              "%s is \"%s\", which may mean %g or %g; save numbers with no "
                              "thousands separator, or with a fourth decimal",
                              column->name, cell->text, number.value, number.value * 1000);
    if (column->kind == CELL_WHOLE_NUMBER && number.value != floor(number.value))
        return report_problem(problems, cell->place, "%s is %s, but must be a whole number",
                              column->name, cell->text);
    if (number.value < column->least || number.value > column->most)
        return report_problem(problems, cell->place, "%s is %s, but must be from %.16g to %.16g",
                              column->name, cell->text, column->least, column->most);
    cell->number = number.value;
    return true;
}

static struct place place_in_row(const struct table *table, size_t field)
{
    return (struct place){table->file_name, table->records.line,
                          field == NO_FIELD ? 1 : (uint32_t)field + 1};
}

/* A bare comma inside a cell shifts all that follows, so even an empty extra field is suspect,
 * unless every row has it. */
static bool check_row_shape(const struct table *table)
{
    const struct csv_records *records = &table->records;
    size_t count = csv_field_count(records), named = table->header.field_count;
    if (records->fault)
        return report_problem(table->problems, place_in_row(table, count), "%s", records->fault);

    for (size_t field = named; field < count; field++) {
        if (*csv_field(records, field) || field >= table->dialect.fewest_fields)
            return report_problem(table->problems, place_in_row(table, field),
                                  "the row has %zu cells and the header %zu; put quotes around a "
                                  "cell that holds the separator, such as a decimal comma",
                                  count, named);
    }
    return true;
}

/* As R, SQL and MySQL's dumps write it. "N/A" and "-" are typed by people, who may mean 0. */
static bool is_missing_number(const char *text)
{
    static const char *const marks[] = {"NA", "NULL", "\\N"};
    return !isdigit((unsigned char)*text) && spelling_is_among(text, marks, COUNT_OF(marks));
}

static bool read_cell(const struct table *table, size_t position, struct table_cell *cell)
{
    const struct table_column *column = &table->header.columns[position];
    size_t field = table->header.field_of_column[position];
    *cell = (struct table_cell){.text = csv_field(&table->records, field),
                                .place = place_in_row(table, field)};
    if (column->kind != CELL_TEXT && is_missing_number(cell->text))
        cell->text = "";
    if (!*cell->text)
        return !column->required ||
               report_problem(table->problems, cell->place, "%s is empty", column->name);
    cell->filled = column->kind == CELL_TEXT || column->is_late ||
                   table_read_number(table, column, cell, table->problems);
    return cell->filled;
}

const struct table_row *table_next_row(struct table *table)
{
    do {
        if (problems_are_past_limit(table->problems) ||
            !next_data_record(&table->header, &table->records))
            return NULL;
    } while (!check_row_shape(table));

    if (table->row_count++ == table->max_rows) {
        report_problem(table->problems, place_in_row(table, 0),
                       "the table has more than the limit of %zu rows", table->max_rows);
        return NULL;
    }
    table->row.sound = true;
    for (size_t column = 0; column < table->header.column_count; column++)
        table->row.sound &= read_cell(table, column, &table->row.cells[column]);
    return &table->row;
}
