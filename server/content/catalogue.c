#include "catalogue.h"

#include <float.h>

#include <uthash.h>

#include <common/array.h>
#include <common/spelling.h>

#include "loader.h"

struct catalogue_entry {
    UT_hash_handle hh;
    char *folded_name;
    size_t position;
    uint32_t line;
};

static void read_text(struct reading reading, void *member)
{
    const struct table_column *column = &reading.field->column;
    const char *text = reading.cell->text;
    *(const char **)member = loader_keep(reading.loader, copy_text(text));
    if ((double)strlen(text) > column->most)
        report_problem(&reading.loader->problems, reading.cell->place,
                       "%s is %zu bytes long, and the limit is %g", column->name, strlen(text),
                       column->most);
}

static void read_name(struct reading reading, void *member)
{
    read_text(reading, member);
    for (const char *at = reading.cell->text; *at; at++) {
        if ((unsigned char)*at < ' ') {
            report_problem(&reading.loader->problems, reading.cell->place,
                           "the name holds a line break, a tab or another control character");
            return;
        }
    }
}

static json_t *text_to_json(const void *member)
{
    return json_string(*(const char *const *)member);
}

static double number_or_fallback(struct reading reading)
{
    return reading.cell->filled ? reading.cell->number : reading.field->fallback;
}

static void read_float(struct reading reading, void *member)
{
    *(float *)member = (float)number_or_fallback(reading);
}

/* With the fewest digits that give the same float, so that 0.1 is not 0.100000001. */
static json_t *float_to_json(const void *member)
{
    float value = *(const float *)member;
    char text[32];
    int digits = FLT_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits, value);
    while (strtof(text, NULL) != value && digits++ < FLT_DECIMAL_DIG);
    return json_real(strtod(text, NULL));
}

static void read_uint32(struct reading reading, void *member)
{
    *(uint32_t *)member = (uint32_t)number_or_fallback(reading);
}

static json_t *uint32_to_json(const void *member)
{
    return json_integer(*(const uint32_t *)member);
}

const struct field_type name_field = {read_name, text_to_json};
const struct field_type text_field = {read_text, text_to_json};
const struct field_type float_field = {read_float, float_to_json};
const struct field_type uint32_field = {read_uint32, uint32_to_json};

size_t read_choice(struct reading reading, const char *const *choices, size_t count)
{
    if (!reading.cell->filled)
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (spelling_is_same(reading.cell->text, choices[i]))
            return i;
    }
    struct failure list = {""};
    for (size_t i = 0; i < count; i++)
        failed(&list, "%s%s%s", list.text, i ? ", " : "", choices[i]);
    report_problem(&reading.loader->problems, reading.cell->place,
                   "%s is \"%s\", but must be one of: %s", reading.field->column.name,
                   reading.cell->text, list.text);
    return 0;
}

static const void *row_at(const struct catalogue *catalogue, size_t position)
{
    return catalogue->rows + position * catalogue->layout->row_bytes;
}

static const struct catalogue_entry *find_entry(const struct catalogue *catalogue, const char *name)
{
    struct catalogue_entry *entry;
    char *folded = spelling_folded(name);
    HASH_FIND_STR(catalogue->by_name, folded, entry);
    free(folded);
    return entry;
}

const void *catalogue_find(const struct catalogue *catalogue, const char *name)
{
    const struct catalogue_entry *entry = find_entry(catalogue, name);
    return entry ? row_at(catalogue, entry->position) : NULL;
}

size_t catalogue_position(const struct catalogue *catalogue, const void *row)
{
    return (size_t)((const uint8_t *)row - catalogue->rows) / catalogue->layout->row_bytes;
}

static void index_next_row(struct catalogue *catalogue, const char *name, uint32_t line)
{
    struct catalogue_entry *entry = allocate_zeroed(1, sizeof *entry);
    entry->folded_name = spelling_folded(name);
    entry->position = catalogue->count;
    entry->line = line;
    HASH_ADD_KEYPTR(hh, catalogue->by_name, entry->folded_name, strlen(entry->folded_name), entry);
}

void catalogue_add(struct catalogue *catalogue, const void *row)
{
    index_next_row(catalogue, *(const char *const *)row, 0);
    append_bytes(&catalogue->rows, row, catalogue->layout->row_bytes);
    catalogue->count++;
}

static void index_name(struct catalogue *catalogue, const struct table_cell *name,
                       struct problems *problems)
{
    const struct catalogue_entry *earlier = find_entry(catalogue, name->text);
    if (earlier)
        report_problem(problems, name->place,
                       "duplicate name \"%s\": line %u has that %s too; rename or remove one",
                       name->text, (unsigned)earlier->line, catalogue->layout->noun);
    else
        index_next_row(catalogue, name->text, name->place.line);
}

static void warn_of_totals(const struct catalogue *catalogue, const struct table_cell *name,
                           struct problems *problems)
{
    static const char *const labels[] = {"total", "totals", "sum", "average", "合计", "总计"};
    if (spelling_is_among(name->text, labels, COUNT_OF(labels)))
        report_warning(problems, name->place,
                       "reading \"%s\" as the name of a %s; remove the row if it sums the others",
                       name->text, catalogue->layout->noun);
}

/* A row with a bad cell is kept, so that what refers to it is not reported as well. */
static void add_row(struct catalogue *catalogue, struct loader *loader, const struct table *table,
                    const struct table_row *cells)
{
    const struct layout *layout = catalogue->layout;
    uint8_t *row = memset(arraddnptr(catalogue->rows, layout->row_bytes), 0, layout->row_bytes);
    if (cells->cells[0].filled)
        index_name(catalogue, &cells->cells[0], &loader->problems);
    warn_of_totals(catalogue, &cells->cells[0], &loader->problems);
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        field->type->read((struct reading){loader, table, field, &cells->cells[i]},
                          row + field->offset);
    }
    if (layout->finish_row)
        layout->finish_row(loader, row, cells);
    catalogue->count++;
}

void catalogue_read(struct catalogue *catalogue, struct loader *loader,
                    const struct text_file *file)
{
    const struct layout *layout = catalogue->layout;
    struct table_column columns[MAX_TABLE_COLUMNS];
    for (size_t i = 0; i < layout->field_count; i++)
        columns[i] = layout->fields[i].column;

    struct table *table =
        table_open(file, columns, layout->field_count, MAX_CONTENT_ROWS, &loader->problems);
    catalogue->unreadable = !table;
    for (const struct table_row *cells; table && (cells = table_next_row(table));)
        add_row(catalogue, loader, table, cells);
    table_close(table);
}

void catalogue_free(struct catalogue *catalogue)
{
    struct catalogue_entry *entry = catalogue->by_name;
    HASH_CLEAR(hh, catalogue->by_name);
    for (struct catalogue_entry *next; entry; entry = next) {
        next = entry->hh.next;
        free(entry->folded_name);
        free(entry);
    }
    arrfree(catalogue->rows);
}

void catalogue_report_unknown(const struct catalogue *catalogue, const char *name,
                              struct place place, struct problems *problems)
{
    if (catalogue->unreadable || problems_are_past_limit(problems))
        return;
    char *folded = spelling_folded(name);
    const struct catalogue_entry *meant = catalogue->by_name;
    while (meant && !spelling_is_close(folded, meant->folded_name))
        meant = meant->hh.next;
    free(folded);

    const struct layout *layout = catalogue->layout;
    if (meant)
        report_problem(problems, place, "unknown %s \"%s\": did you mean \"%s\"?", layout->noun,
                       name, *(const char *const *)row_at(catalogue, meant->position));
    else
        report_problem(problems, place, "unknown %s \"%s\": %s has no row of that name",
                       layout->noun, name, layout->file_name);
}

json_t *catalogue_to_json(const struct catalogue *catalogue)
{
    json_t *rows = json_array();
    for (size_t position = 0; position < catalogue->count; position++) {
        const uint8_t *row = row_at(catalogue, position);
        json_t *object = json_object();
        for (size_t i = 0; i < catalogue->layout->field_count; i++) {
            const struct field *field = &catalogue->layout->fields[i];
            json_object_set_new(object, field->column.name,
                                field->type->to_json(row + field->offset));
        }
        json_array_append_new(rows, object);
    }
    return rows;
}
