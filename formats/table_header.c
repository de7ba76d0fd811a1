#include "table_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>

#include "written_number.h"

enum {
    LIST_BYTES = 400,
    MAX_HEADER_LINES = 64 /* a heading in quotes may hold line breaks */
};

/* ---- Which column a heading names ---- */

/* The field that the user chose for the column by number, or NO_FIELD. */
static size_t numbered_field(const struct table_column *column)
{
    const char *heading = column->heading;
    if (!heading || heading[strspn(heading, "0123456789")])
        return NO_FIELD;
    return strtoul(heading, NULL, 10) - 1;
}

/* Each returns the column count when the heading names none. */
static size_t column_named(const struct table_header *header, const char *heading)
{
    struct heading_key key = heading_key(heading);
    size_t found = header->column_count;
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        bool is_free = found == header->column_count || column->heading;
        if (is_free && numbered_field(column) == NO_FIELD &&
            heading_is(key, header->keys[i], column))
            found = i;
    }
    return found;
}

static size_t column_named_or_aliased(const struct table_header *header, const char *heading)
{
    size_t found = column_named(header, heading);
    for (size_t i = 0; found == header->column_count && i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        const char *const *alias = column->heading ? NULL : column->aliases;
        for (struct heading_key key = heading_key(heading); alias && *alias; alias++) {
            if (heading_is(key, heading_key(*alias), column))
                return i;
        }
    }
    return found;
}

/* ---- Where the header is ---- */

struct candidate {
    struct csv_span from_header;
    uint32_t known; /* a bit for each column that it names */
};

static uint32_t known_columns(const struct table_header *header, struct csv_span lines)
{
    struct csv_records records;
    uint32_t known = 0;
    csv_records_open(&records, lines);
    bool is_here = csv_records_next(&records) && records.line == lines.first_line;
    for (size_t field = 0; is_here && field < csv_field_count(&records); field++) {
        size_t column = column_named_or_aliased(header, csv_field(&records, field));
        if (column < header->column_count && !header->columns[column].is_late)
            known |= UINT32_C(1) << column;
    }
    csv_records_close(&records);
    return known;
}

static const char *skip_lines(const char *at, const char *end, size_t count)
{
    for (; count && at < end; count--)
        at = strchrnul(at, '\n') + 1;
    return at < end ? at : end;
}

/* The header is the first row, split at any of the separators, that names the most columns. */
static struct candidate best_row(const struct table_header *header, const struct text_file *file,
                                 const char *separators)
{
    struct candidate best = {0};
    const char *line = file->text, *end = line + file->size;
    for (uint32_t number = 1; number <= MAX_LINES_ABOVE_HEADER + 1 && line < end; number++) {
        const char *limit = skip_lines(line, end, MAX_HEADER_LINES);
        for (const char *separator = separators; *separator; separator++) {
            uint32_t known =
                known_columns(header, (struct csv_span){line, limit, number, *separator});
            if (__builtin_popcount(known) > __builtin_popcount(best.known))
                best = (struct candidate){{line, end, number, *separator}, known};
        }
        line = skip_lines(line, end, 1);
    }
    return best;
}

/* The required columns that only a header can place. */
static uint32_t columns_to_find(const struct table_header *header)
{
    uint32_t wanted = 0;
    for (size_t i = 0; i < header->column_count; i++) {
        if (header->columns[i].required && numbered_field(&header->columns[i]) == NO_FIELD)
            wanted |= UINT32_C(1) << i;
    }
    return wanted;
}

/* Spaces come last, since any title splits at them into words that may be ours. */
static struct candidate locate_header(const struct table_header *header,
                                      const struct text_file *file)
{
    uint32_t wanted = columns_to_find(header);
    struct candidate punctuated = best_row(header, file, ",;\t|");
    if (!(wanted & ~punctuated.known))
        return punctuated;
    struct candidate spaced = best_row(header, file, " ");
    bool is_complete = !(wanted & ~spaced.known) && __builtin_popcount(spaced.known) > 1;
    return is_complete ? spaced : punctuated;
}

/* ---- Matching its fields ---- */

static void add_to_list(char list[LIST_BYTES], const char *item)
{
    size_t length = strlen(list);
    snprintf(list + length, LIST_BYTES - length, "%s%s", length ? ", " : "", item);
}

static const char *heading_of(const struct table_column *column)
{
    return column->heading ? column->heading : column->name;
}

static bool report_no_header(const struct table_header *header, const struct text_file *file,
                             struct problems *problems)
{
    char names[LIST_BYTES] = "";
    for (size_t column = 0; column < header->column_count; column++)
        add_to_list(names, heading_of(&header->columns[column]));
    return report_problem(problems, (struct place){file->name, 1, 1},
                          "%s; start it with a row that names the columns (%s), separated by "
                          "commas, semicolons or tabs",
                          file->size ? "the table has no header" : "the file is empty", names);
}

static struct place place_of_field(const struct table_header *header, size_t field)
{
    return (struct place){header->place.file, header->place.line, (uint32_t)field + 1};
}

static bool is_taken(const struct table_header *header, size_t field)
{
    for (size_t column = 0; column < header->column_count; column++) {
        if (header->field_of_column[column] == field)
            return true;
    }
    return false;
}

static void match_names(struct table_header *header, const struct csv_records *records,
                        struct problems *problems)
{
    for (size_t field = 0; field < header->field_count; field++) {
        size_t column = column_named(header, csv_field(records, field));
        if (column == header->column_count || is_taken(header, field))
            continue;
        if (header->field_of_column[column] == NO_FIELD)
            header->field_of_column[column] = field;
        else if (!header->columns[column].is_late)
            report_problem(problems, place_of_field(header, field),
                           "a second column \"%s\"; rename or remove one of the two",
                           heading_of(&header->columns[column]));
    }
}

static size_t field_by_alias(const struct table_header *header, const struct csv_records *records,
                             const struct table_column *column)
{
    for (const char *const *alias = column->aliases; alias && *alias; alias++) {
        for (size_t field = 0; field < header->field_count; field++) {
            if (heading_is(heading_key(csv_field(records, field)), heading_key(*alias), column) &&
                !is_taken(header, field))
                return field;
        }
    }
    return NO_FIELD;
}

static void match_aliases(struct table_header *header, const struct csv_records *records)
{
    for (size_t i = 0; i < header->column_count; i++) {
        if (header->field_of_column[i] == NO_FIELD && !header->columns[i].heading)
            header->field_of_column[i] = field_by_alias(header, records, &header->columns[i]);
    }
}

/* Returns whether it said that the heading may have been meant for a column that is missing. */
static bool point_out_near_miss(const struct table_header *header, const char *heading,
                                struct place place, struct problems *problems)
{
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        bool has_other_unit = heading_has_other_unit(heading, column);
        if (header->field_of_column[i] != NO_FIELD ||
            !(has_other_unit || heading_is_misspelt(heading, column)))
            continue;
        /* "loot" may be a column of the user's own, but "range (ft)" is ours in other units. */
        if (!has_other_unit || column->is_late)
            report_ignored(problems, place, "unknown column \"%s\": did you mean \"%s\"?", heading,
                           column->name);
        else
            report_problem(problems, place,
                           "unknown column \"%s\": did you mean \"%s\"? Correct it, or else give "
                           "the table a column \"%s\" too",
                           heading, column->name, column->name);
        return true;
    }
    return false;
}

static void point_out_other_fields(struct table_header *header, const struct csv_records *records,
                                   struct problems *problems)
{
    char ignored[LIST_BYTES] = "";
    for (size_t field = 0; field < header->field_count; field++) {
        const char *heading = csv_field(records, field);
        if (!*heading || is_taken(header, field))
            continue;
        header->has_unknown_columns = true;
        if (!point_out_near_miss(header, heading, place_of_field(header, field), problems))
            add_to_list(ignored, heading);
    }
    if (*ignored)
        report_warning(problems, header->place, "ignoring the columns: %s", ignored);
}

static bool check_wanted_columns(const struct table_header *header, struct problems *problems)
{
    bool complete = true;
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        if (header->field_of_column[i] < header->field_count)
            continue;
        if (numbered_field(column) != NO_FIELD)
            complete = report_problem(problems, header->place,
                                      "%s is to be column %s, but the row has only %zu",
                                      column->name, column->heading, header->field_count);
        else if (column->required || column->heading)
            complete = report_problem(
                problems, header->place,
                "the header has no column \"%s\"; add it, or rename the column that holds it",
                heading_of(column));
    }
    return complete;
}

/* ---- The rows around it ---- */

/* A title is fine, but sorting a sheet together with its header leaves real rows up there. */
static void point_out_rows_above(const struct text_file *file, struct csv_span from_header,
                                 size_t header_fields, struct problems *problems)
{
    struct csv_records records;
    csv_records_open(&records,
                     (struct csv_span){file->text, from_header.start, 1, from_header.separator});
    while (csv_records_next(&records)) {
        size_t filled = 0;
        for (size_t field = 0; field < csv_field_count(&records); field++)
            filled += *csv_field(&records, field) != '\0';
        if (filled > 2 || (filled == 2 && csv_field_count(&records) == header_fields))
            report_warning(problems, (struct place){file->name, records.line, 1},
                           "ignoring this row, which is above the header");
    }
    csv_records_close(&records);
}

/* Game tables often have a second header row, of types or units. One with other units than ours
 * is not skipped, and so is reported. */
static bool is_row_of_units(const struct table_header *header, const struct csv_records *records,
                            bool in_late_columns)
{
    bool has_word = false;
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        const char *text = csv_field(records, header->field_of_column[i]);
        if (column->kind == CELL_TEXT || (column->is_late && !in_late_columns))
            continue;
        if (!heading_describes_number(text, column))
            return false;
        has_word |= heading_key(text).text[0] != '\0';
    }
    return has_word;
}

static bool read_header(struct table_header *header, const struct text_file *file,
                        struct csv_span from_header, struct problems *problems)
{
    struct csv_records records;
    csv_records_open(&records, from_header);
    csv_records_next(&records);
    header->field_count = csv_field_count(&records);
    header->body = records.unread;
    header->place = (struct place){file->name, records.line, 1};

    bool usable =
        !records.fault ||
        report_problem(problems, place_of_field(header, header->field_count), "%s", records.fault);
    if (usable) {
        point_out_rows_above(file, from_header, header->field_count, problems);
        match_names(header, &records, problems);
        match_aliases(header, &records);
        for (size_t i = 0; i < header->column_count; i++)
            header->found[i] = heading_key(csv_field(&records, header->field_of_column[i]));
        point_out_other_fields(header, &records, problems);
        usable = check_wanted_columns(header, problems);
    }
    if (usable && csv_records_next(&records) &&
        (is_row_of_units(header, &records, false) || is_row_of_units(header, &records, true))) {
        report_warning(problems, (struct place){file->name, records.line, 1},
                       "ignoring this row, which gives units or types");
        header->body = records.unread;
    }
    csv_records_close(&records);
    return usable;
}

/* ---- A table whose columns are all given by number ---- */

/* The count of its fields if the first row has a number wherever one is required, or else 0. */
static size_t width_of_data_row(const struct table_header *header, struct csv_span line)
{
    struct csv_records records;
    csv_records_open(&records, line);
    size_t width = csv_records_next(&records) ? csv_field_count(&records) : 0;
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        const char *text = csv_field(&records, header->field_of_column[i]);
        if (column->required && column->kind != CELL_TEXT &&
            !written_number_parse(text, column->unit, &(struct written_number){0}))
            width = 0;
    }
    csv_records_close(&records);
    return width;
}

/* Titles and headings above the first row of numbers are passed over. */
static bool locate_first_row(struct table_header *header, const struct text_file *file,
                             struct problems *problems)
{
    const char *line = file->text, *end = line + file->size;
    for (uint32_t number = 1; number <= MAX_LINES_ABOVE_HEADER + 1 && line < end; number++) {
        const char *next = skip_lines(line, end, 1);
        for (const char *separator = "\t;|, "; *separator; separator++) {
            header->field_count =
                width_of_data_row(header, (struct csv_span){line, next, number, *separator});
            if (!header->field_count)
                continue;
            header->body = (struct csv_span){line, end, number, *separator};
            header->place = (struct place){file->name, number, 1};
            if (number > 2)
                report_warning(problems, header->place, "ignoring the %u lines above this row",
                               (unsigned)number - 1);
            return check_wanted_columns(header, problems);
        }
        line = next;
    }
    return report_problem(problems, (struct place){file->name, 1, 1},
                          "no row has numbers in the columns that were given by number");
}

bool table_header_find(struct table_header *header, const struct text_file *file,
                       struct problems *problems)
{
    bool needs_header = false;
    for (size_t i = 0; i < header->column_count; i++) {
        const struct table_column *column = &header->columns[i];
        header->keys[i] = heading_key(heading_of(column));
        header->field_of_column[i] = numbered_field(column);
        needs_header |=
            (column->required || column->heading) && header->field_of_column[i] == NO_FIELD;
    }
    if (!needs_header)
        return locate_first_row(header, file, problems);
    struct candidate found = locate_header(header, file);
    return found.known ? read_header(header, file, found.from_header, problems)
                       : report_no_header(header, file, problems);
}

bool table_header_repeats(const struct table_header *header, const struct csv_records *records)
{
    bool has_heading = false;
    for (size_t i = 0; i < header->column_count; i++) {
        size_t field = header->field_of_column[i];
        if (field == NO_FIELD || header->columns[i].is_late ||
            numbered_field(&header->columns[i]) != NO_FIELD)
            continue;
        const char *text = csv_field(records, field);
        if (isdigit((unsigned char)*text) || column_named_or_aliased(header, text) != i)
            return false;
        has_heading = true;
    }
    return has_heading;
}
