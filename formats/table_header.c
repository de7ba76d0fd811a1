#include "table_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <common/spelling.h>

enum {
    LIST_BYTES = 400,
    LONGEST_UNIT = 3,
    LONGEST_AXIS = 1,
    SHORTEST_STEM = 4
};

static struct key key_of(const char *heading)
{
    struct key key = {{0}};
    char *folded = spelling_folded(heading);
    size_t length = 0;
    for (const char *at = folded; *at && length + 1 < KEY_BYTES; at++) {
        if (isalnum((unsigned char)*at) || *at & 0x80)
            key.text[length++] = *at;
    }
    free(folded);
    return strcmp(key.text, "defense") == 0 ? (struct key){"defence"} : key;
}

/* What is left of `text` after `start`, or NULL when it starts otherwise. */
static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static bool names_unit(const char *key, const struct table_column *column)
{
    static const char *const spellings[][2] = {
        {"m", "metres"}, {"m", "meters"},    {"m", "米"},  {"ms", "milliseconds"},
        {"ms", "毫秒"},  {"deg", "degrees"}, {"deg", "°"}, {"deg", "度"},
    };
    if (!column->unit)
        return false;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(column->unit, spellings[i][0]) == 0 && strcmp(key, spellings[i][1]) == 0)
            return true;
    }
    return strcmp(key, key_of(column->unit).text) == 0;
}

/* Each is one letter away from a column of ours, and heads a column of its own in many games. */
static bool is_another_word(struct key key)
{
    static const char *const words[] = {"loot", "lock",  "loop",  "book",   "hook",  "cook",
                                        "rage", "seed",  "rush",  "head",   "heat",  "seal",
                                        "deal", "share", "shade", "weight", "kills", "wonder"};
    return spelling_is_among(key.text, words, COUNT_OF(words));
}

/* A slip of the finger, a unit left off ("cooldown") or another unit ("range (ft)"). */
static bool resembles_column(const char *heading, const struct table_column *column)
{
    struct key typed = key_of(heading), name = key_of(column->name);
    if (spelling_is_close(typed.text, name.text))
        return !is_another_word(typed);

    char *first_word = copy_text(heading);
    first_word[strcspn(first_word, " _([")] = '\0';
    struct key stem = key_of(first_word);
    free(first_word);
    const char *unit_wanted = after(name.text, stem.text), *unit = after(typed.text, stem.text);
    if (!unit_wanted || !unit || (*unit_wanted && strlen(stem.text) < SHORTEST_STEM))
        return false;
    /* What follows an axis is as often another quantity, as in "z_rot". */
    bool may_be_unit = strlen(unit) <= LONGEST_UNIT && strlen(name.text) > LONGEST_AXIS;
    return strlen(unit_wanted) <= LONGEST_UNIT && (may_be_unit || strpbrk(heading, "(["));
}

/* Returns the column count when the heading names none. */
static size_t column_named(const struct table_header *header, const char *heading)
{
    if (!*heading)
        return header->column_count;
    struct key key = key_of(heading);
    for (size_t column = 0; column < header->column_count; column++) {
        const char *rest = after(key.text, header->name_keys[column].text);
        if (rest && (!*rest || names_unit(rest, &header->columns[column])))
            return column;
    }
    return header->column_count;
}

static size_t count_known_headings(const struct table_header *header, struct csv_span line)
{
    struct csv_records records;
    uint32_t known = 0;
    csv_records_open(&records, line);
    size_t field_count = csv_records_next(&records) ? csv_field_count(&records) : 0;
    for (size_t field = 0; field < field_count; field++) {
        size_t column = column_named(header, csv_field(&records, field));
        if (column < header->column_count)
            known |= UINT32_C(1) << column;
    }
    csv_records_close(&records);
    return (size_t)__builtin_popcount(known);
}

/* The header is the first line, split in any way, that names the most columns. */
static bool locate_header(const struct table_header *header, const struct text_file *file,
                          struct csv_span *from_header)
{
    const char *line = file->text, *file_end = line + file->size;
    size_t most_known = 0;
    for (uint32_t number = 1; number <= MAX_LINES_ABOVE_HEADER + 1 && line < file_end; number++) {
        const char *line_end = strchrnul(line, '\n');
        for (const char *separator = ",;\t|"; *separator; separator++) {
            struct csv_span span = {line, line_end, number, *separator};
            size_t known = count_known_headings(header, span);
            if (known > most_known) {
                most_known = known;
                *from_header = (struct csv_span){line, file_end, number, *separator};
            }
        }
        line = line_end + 1;
    }
    return most_known > 0;
}

static void add_to_list(char list[LIST_BYTES], const char *item)
{
    size_t length = strlen(list);
    snprintf(list + length, LIST_BYTES - length, "%s%s", length ? ", " : "", item);
}

static bool report_no_header(const struct table_header *header, const struct text_file *file,
                             struct problems *problems)
{
    char names[LIST_BYTES] = "";
    for (size_t column = 0; column < header->column_count; column++)
        add_to_list(names, header->columns[column].name);
    return report_problem(problems, (struct place){file->name, 1, 1},
                          "%s; start it with a row that names the columns (%s), separated by "
                          "commas, semicolons or tabs",
                          file->size ? "the table has no header" : "the file is empty", names);
}

static struct place place_of_field(struct place line, size_t field)
{
    return (struct place){line.file, line.line, (uint32_t)field + 1};
}

static void match_fields(struct table_header *header, const struct csv_records *records,
                         struct place line, struct problems *problems)
{
    for (size_t column = 0; column < header->column_count; column++)
        header->field_of_column[column] = NO_FIELD;
    for (size_t field = 0; field < header->field_count; field++) {
        size_t column = column_named(header, csv_field(records, field));
        if (column == header->column_count)
            continue;
        if (header->field_of_column[column] == NO_FIELD)
            header->field_of_column[column] = field;
        else
            report_problem(problems, place_of_field(line, field),
                           "a second column \"%s\"; rename or remove one of the two",
                           header->columns[column].name);
    }
}

static const char *absent_column_like(const struct table_header *header, const char *heading)
{
    for (size_t column = 0; column < header->column_count; column++) {
        if (header->field_of_column[column] == NO_FIELD &&
            resembles_column(heading, &header->columns[column]))
            return header->columns[column].name;
    }
    return NULL;
}

static void point_out_other_fields(const struct table_header *header,
                                   const struct csv_records *records, struct place line,
                                   struct problems *problems)
{
    char ignored[LIST_BYTES] = "";
    for (size_t field = 0; field < header->field_count; field++) {
        const char *heading = csv_field(records, field);
        if (!*heading || column_named(header, heading) < header->column_count)
            continue;
        const char *meant = absent_column_like(header, heading);
        if (meant)
            report_problem(problems, place_of_field(line, field),
                           "unknown column \"%s\": did you mean \"%s\"? Correct it, or else give "
                           "the table a column \"%s\" too",
                           heading, meant, meant);
        else
            add_to_list(ignored, heading);
    }
    if (*ignored)
        report_warning(problems, line, "ignoring the columns: %s", ignored);
}

static bool check_required_columns(const struct table_header *header, struct place line,
                                   struct problems *problems)
{
    bool complete = true;
    for (size_t column = 0; column < header->column_count; column++) {
        if (header->columns[column].required && header->field_of_column[column] == NO_FIELD)
            complete = report_problem(
                problems, line,
                "the header has no column \"%s\"; add it, or rename the column that holds it",
                header->columns[column].name);
    }
    return complete;
}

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

static bool describes_number(const char *text, const struct table_column *column)
{
    static const char *const descriptions[] = {"", "int", "integer", "float", "double", "number"};
    struct key key = key_of(text);
    return spelling_is_among(key.text, descriptions, COUNT_OF(descriptions)) ||
           names_unit(key.text, column);
}

/* Game tables often have a second header row, of types or units. One with other units than ours
 * is not skipped, and so is reported. */
static bool is_row_of_units(const struct table_header *header, const struct csv_records *records)
{
    bool has_word = false;
    for (size_t i = 0; i < header->column_count; i++) {
        const char *text = csv_field(records, header->field_of_column[i]);
        if (header->columns[i].kind == CELL_TEXT)
            continue;
        if (!describes_number(text, &header->columns[i]))
            return false;
        has_word |= key_of(text).text[0] != '\0';
    }
    return has_word;
}

bool table_header_find(struct table_header *header, const struct text_file *file,
                       struct problems *problems)
{
    for (size_t column = 0; column < header->column_count; column++)
        header->name_keys[column] = key_of(header->columns[column].name);
    struct csv_span from_header = {0};
    if (!locate_header(header, file, &from_header))
        return report_no_header(header, file, problems);

    struct csv_records records;
    csv_records_open(&records, from_header);
    csv_records_next(&records);
    header->field_count = csv_field_count(&records);
    header->body = records.unread;

    struct place line = {file->name, records.line, 1};
    bool usable =
        !records.fault ||
        report_problem(problems, place_of_field(line, header->field_count), "%s", records.fault);
    if (usable) {
        point_out_rows_above(file, from_header, header->field_count, problems);
        match_fields(header, &records, line, problems);
        point_out_other_fields(header, &records, line, problems);
        usable = check_required_columns(header, line, problems);
    }
    if (usable && csv_records_next(&records) && is_row_of_units(header, &records)) {
        report_warning(problems, (struct place){file->name, records.line, 1},
                       "ignoring this row, which gives units or types");
        header->body = records.unread;
    }
    csv_records_close(&records);
    return usable;
}

bool table_header_repeats(const struct table_header *header, const struct csv_records *records)
{
    for (size_t column = 0; column < header->column_count; column++) {
        size_t field = header->field_of_column[column];
        if (field == NO_FIELD)
            continue;
        const char *text = csv_field(records, field);
        if (isdigit((unsigned char)*text) || column_named(header, text) != column)
            return false;
    }
    return true;
}
