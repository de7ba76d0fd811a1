#include "catalogue.h"

#include <common/spelling.h>

enum {
    /* A late column that holds the user's own data is wrong in every row. */
    MAX_WARNINGS_FOR_A_COLUMN = 5
};

struct entry {
    size_t position;
    uint32_t line;
    char folded_name[];
};

/* One table being read. */
struct table_reader {
    struct catalogue *catalogue;
    struct reading context;
    size_t column_count; /* that the table is asked for */
    struct problems late_problems[MAX_TABLE_COLUMNS];
};

static void *row_at(const struct catalogue *catalogue, size_t position)
{
    return catalogue->rows + position * catalogue->layout->row_bytes;
}

static const struct entry *find_entry(const struct catalogue *catalogue, const char *name)
{
    char *folded = spelling_folded(name);
    const struct entry *entry = hash_map_find(catalogue->by_name, text_key(folded));
    free(folded);
    return entry;
}

const void *catalogue_find(const struct catalogue *catalogue, const char *name)
{
    const struct entry *entry = find_entry(catalogue, name);
    return entry ? row_at(catalogue, entry->position) : NULL;
}

size_t catalogue_position(const struct catalogue *catalogue, const void *row)
{
    return (size_t)((const uint8_t *)row - catalogue->rows) / catalogue->layout->row_bytes;
}

static void index_next_row(struct catalogue *catalogue, const char *name, uint32_t line)
{
    char *folded = spelling_folded(name);
    struct entry *entry = allocate_zeroed(1, sizeof *entry + strlen(folded) + 1);
    entry->position = catalogue->count;
    entry->line = line;
    memcpy(entry->folded_name, folded, strlen(folded) + 1);
    hash_map_add(&catalogue->by_name, text_key(folded), entry);
    free(folded);
}

void catalogue_add(struct catalogue *catalogue, const void *row)
{
    index_next_row(catalogue, *(const char *const *)row, 0);
    append_bytes(&catalogue->rows, row, catalogue->layout->row_bytes);
    catalogue->count++;
}

/* Returns whether the row can be indexed by it. */
static bool check_name(const struct catalogue *catalogue, const struct table_cell *name,
                       struct problems *problems)
{
    static const char *const labels[] = {"total", "totals", "sum", "average", "合计", "总计"};
    if (spelling_is_among(name->text, labels, COUNT_OF(labels)))
        report_warning(problems, name->place,
                       "reading \"%s\" as the name of a %s; remove the row if it sums the others",
                       name->text, catalogue->layout->noun);
    const struct entry *earlier = find_entry(catalogue, name->text);
    if (earlier && name->filled)
        report_problem(problems, name->place,
                       "duplicate name \"%s\": line %u has that %s too; rename or remove one",
                       name->text, (unsigned)earlier->line, catalogue->layout->noun);
    return name->filled && !earlier;
}

/* The table leaves a late column's cells as text. One that is no good reads as an empty cell. */
static void read_late_cell(struct reading reading, void *member)
{
    const struct field *field = reading.field;
    struct table_cell cell = *reading.cell;
    size_t problems_before = reading.problems->count;
    if (cell.filled && field->column.kind != CELL_TEXT)
        cell.filled = table_read_number(reading.table, &field->column, &cell, reading.problems);
    reading.cell = &cell;
    field->type->read(reading, member);
    if (reading.problems->count == problems_before)
        return;
    cell = (struct table_cell){.text = ""};
    field->type->read(reading, member);
}

static void read_cells(struct table_reader *reader, const struct table_row *cells, uint8_t *row)
{
    static const struct table_cell empty = {.text = ""};
    const struct layout *layout = reader->catalogue->layout;
    for (size_t i = 0; i < layout->field_count; i++) {
        struct reading reading = reader->context;
        reading.field = &layout->fields[i];
        reading.cell = i < reader->column_count ? &cells->cells[i] : &empty;
        if (!reading.field->column.is_late) {
            reading.field->type->read(reading, row + reading.field->offset);
            continue;
        }
        if (!reading.problems->is_strict)
            reading.problems = &reader->late_problems[i];
        read_late_cell(reading, row + reading.field->offset);
    }
}

/* Where a problem stops the load, its row is kept, so that what names it is not reported too. */
static void add_row(struct table_reader *reader, const struct table_row *cells)
{
    struct catalogue *catalogue = reader->catalogue;
    const struct layout *layout = catalogue->layout;
    struct problems *problems = reader->context.problems;
    size_t problems_before = problems->count;
    uint8_t *row = memset(arraddnptr(catalogue->rows, layout->row_bytes), 0, layout->row_bytes);
    bool is_named = check_name(catalogue, &cells->cells[0], problems);
    read_cells(reader, cells, row);
    if (layout->finish_row)
        layout->finish_row(reader->context, row, cells);

    if (problems->consequence && (!cells->sound || problems->count > problems_before)) {
        stbds_header(catalogue->rows)->length -= layout->row_bytes;
        return;
    }
    if (is_named)
        index_next_row(catalogue, cells->cells[0].text, cells->cells[0].place.line);
    catalogue->count++;
}

/* An unknown heading, such as "health", may hold what a default now stands in for. */
static void warn_of_defaults(const struct table_reader *reader)
{
    const struct table *table = reader->context.table;
    for (size_t i = 0; table_has_unknown_columns(table) && i < reader->column_count; i++) {
        const struct field *field = &reader->catalogue->layout->fields[i];
        if (field->fallback != 0 && !field->column.is_late && !table_has_column(table, i))
            report_warning(reader->context.problems, table_header_place(table),
                           "the column \"%s\" is missing, and was taken as %g in every row",
                           field->column.name, field->fallback);
    }
}

void catalogue_read(struct catalogue *catalogue, const struct text_file *file,
                    struct reading context, bool with_late_columns)
{
    const struct layout *layout = catalogue->layout;
    struct problems lenient = {context.problems->stream, context.problems->limit,
                               .consequence = "ignoring the table"};
    if (layout->is_late && !context.problems->is_strict)
        context.problems = &lenient;

    struct table_reader reader = {catalogue, .context = context};
    struct table_column columns[MAX_TABLE_COLUMNS];
    for (size_t i = 0; i < layout->field_count; i++) {
        columns[i] = layout->fields[i].column;
        reader.column_count += with_late_columns || !columns[i].is_late;
        reader.late_problems[i] = (struct problems){lenient.stream, MAX_WARNINGS_FOR_A_COLUMN,
                                                    .consequence = "ignoring the cell"};
    }
    struct table *table =
        table_open(file, columns, reader.column_count,
                   layout->max_rows ? layout->max_rows : MAX_CONTENT_ROWS, context.problems);
    catalogue->unreadable = !table && !context.problems->consequence;
    if (table && !lenient.count) {
        reader.context.table = table;
        lenient.consequence = "ignoring the row";
        warn_of_defaults(&reader);
        for (const struct table_row *cells; (cells = table_next_row(table));)
            add_row(&reader, cells);
    }
    table_close(table);
}

void catalogue_free(struct catalogue *catalogue)
{
    hash_map_clear(&catalogue->by_name, free);
    arrfree(catalogue->rows);
}

static const char *similar_name(const struct catalogue *catalogue, const char *name)
{
    char *folded = spelling_folded(name);
    const char *found = NULL;
    for (const struct hash_map *at = catalogue->by_name; at && !found; at = hash_map_next(at)) {
        const struct entry *entry = hash_map_value(at);
        if (spelling_is_close(folded, entry->folded_name))
            found = *(const char *const *)row_at(catalogue, entry->position);
    }
    free(folded);
    return found;
}

const void *catalogue_require(const struct catalogue *catalogue, const char *name,
                              struct place place, struct problems *problems)
{
    const void *row = catalogue_find(catalogue, name);
    if (row || catalogue->unreadable)
        return row;
    const struct layout *layout = catalogue->layout;
    const char *meant = problems_are_past_limit(problems) ? NULL : similar_name(catalogue, name);
    if (meant)
        report_problem(problems, place, "unknown %s \"%s\": did you mean \"%s\"?", layout->noun,
                       name, meant);
    else
        report_problem(problems, place, "unknown %s \"%s\": %s has no row of that name",
                       layout->noun, name, layout->file_name);
    return NULL;
}

json_t *layout_row_to_json(const struct layout *layout, const void *row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        json_object_set_new(object, field->column.name,
                            field->type->to_json((const uint8_t *)row + field->offset));
    }
    return object;
}

json_t *catalogue_to_json(const struct catalogue *catalogue)
{
    json_t *rows = json_array();
    for (size_t position = 0; position < catalogue->count; position++)
        json_array_append_new(rows,
                              layout_row_to_json(catalogue->layout, row_at(catalogue, position)));
    return rows;
}
