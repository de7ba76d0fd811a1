#include <formats/movement_log.h>

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include <common/array.h>
#include <common/hash_map.h>
#include <formats/table.h>

#include "movement_columns.h"
#include "movement_resampling.h"
#include "movement_warnings.h"
#include "written_time.h"

enum {
    MAX_PROBLEMS_SHOWN = 20,
    STEPS_PER_TICK = 1000 /* while reading, in case the ticks turn out to be seconds */
};

struct known_id {
    uint32_t number; /* in order of first appearance */
    char *name;
};

struct reader {
    struct movement_log *log;
    struct hash_map *ids;
    struct problems problems;
    bool has_fractions; /* of a tick */
};

/* pandas writes 7 as 7.0 once a column has had a gap. */
static size_t length_of_id(const char *name)
{
    size_t digits = strspn(name, "0123456789");
    return digits && strcmp(name + digits, ".0") == 0 ? digits : strlen(name);
}

static uint32_t number_for_id(struct reader *reader, const char *name)
{
    struct bytes key = {(const uint8_t *)name, length_of_id(name)};
    struct known_id *id = hash_map_find(reader->ids, key);
    if (!id) {
        id = allocate_zeroed(1, sizeof *id);
        id->name = format_text("%.*s", (int)key.size, name);
        id->number = (uint32_t)reader->log->id_count++;
        hash_map_add(&reader->ids, key, id);
    }
    return id->number;
}

static void add_row(struct reader *reader, const struct table_cell *cells, bool has_dates)
{
    struct movement_log *log = reader->log;
    double time = cells[TICK].number;
    if (has_dates && !written_time_parse(cells[TICK].text, &time)) {
        report_problem(&reader->problems, cells[TICK].place,
                       "\"%s\" is not a date and time, as the first row's is", cells[TICK].text);
        return;
    }
    double scale = log->options.metres_per_unit;
    double whole = floor(time), fraction = time - whole;
    reader->has_fractions |= fraction != 0;
    struct movement row = {
        .tick = (int64_t)whole * STEPS_PER_TICK + llround(fraction * STEPS_PER_TICK),
        .id = number_for_id(reader, cells[ID].text),
        .line = cells[ID].place.line,
        .x = (float)(cells[X].number * scale),
        .y = (float)(cells[Y].number * scale),
        .z = (float)(cells[Z].number * scale),
        .radius = cells[RADIUS].filled ? (float)(cells[RADIUS].number * scale) : -1,
    };
    arrput(log->rows, row);
    log->has_z |= cells[Z].filled;
    log->has_radius |= cells[RADIUS].filled;
}

/* The column may be the user's own, so a cell that is no margin is passed over. */
static void note_margin(struct movement_log *log, const struct table *table,
                        const struct table_column *column, struct table_cell cell)
{
    if (log->margin_m < 0 && cell.filled &&
        table_read_number(table, column, &cell, &(struct problems){0}))
        log->margin_m = (float)(cell.number * log->options.metres_per_unit);
}

/* Unless --trace-hz gives the unit, the heading may. Or else ticks with fractions are seconds. */
static void settle_tick_unit(struct reader *reader, double headings_ticks_per_s)
{
    struct movement_log *log = reader->log;
    struct movement_log_options *options = &log->options;
    bool is_given = options->ticks_per_s != MOVEMENT_LOG_DEFAULTS.ticks_per_s;
    if (!is_given && headings_ticks_per_s > 0)
        options->ticks_per_s = headings_ticks_per_s;
    else if (!is_given && reader->has_fractions)
        options->ticks_per_s = 1;
    if (!reader->has_fractions) {
        for (size_t i = 0; i < arrlenu(log->rows); i++)
            log->rows[i].tick /= STEPS_PER_TICK;
        return;
    }
    options->ticks_per_s *= STEPS_PER_TICK;
    options->hold_ticks = (uint32_t)fmin((double)options->hold_ticks * STEPS_PER_TICK, UINT32_MAX);
}

static void read_rows(struct reader *reader, const struct text_file *file)
{
    struct log_columns wanted;
    struct table *table = NULL;
    if (log_columns_choose(&wanted, file, reader->log->options, &reader->problems)) {
        table = table_open(file, wanted.all, COLUMN_COUNT, MAX_LOG_ROWS, &reader->problems);
        if (!table && file->size)
            report_warning(&reader->problems, (struct place){.file = file->name},
                           "--columns names the columns, as tick=frame,id=player, or for a log "
                           "with no header as tick=1,id=2,x=3,y=4");
    }
    bool has_bad_tick = false;
    for (const struct table_row *row; table && (row = table_next_row(table));) {
        if (row->sound)
            add_row(reader, row->cells, wanted.all[TICK].kind == CELL_TEXT);
        note_margin(reader->log, table, &wanted.all[MARGIN], row->cells[MARGIN]);
        has_bad_tick |= isdigit((unsigned char)*row->cells[TICK].text) && !row->cells[TICK].filled;
        if (reader->log->id_count > MAX_LOG_IDS) {
            report_problem(&reader->problems, row->cells[ID].place,
                           "the log has more than the limit of %d ids", MAX_LOG_IDS);
            break;
        }
    }
    table_close(table);
    log_columns_free(&wanted);
    settle_tick_unit(reader, wanted.ticks_per_s);
    if (has_bad_tick)
        report_warning(&reader->problems, (struct place){.file = file->name},
                       "if the ticks are seconds, head the column \"time\"; write other times as "
                       "2024-05-01T12:00:00.250, or as milliseconds under \"time_ms\"");
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp(((const struct known_id *)left)->name,
                      ((const struct known_id *)right)->name);
}

/* So that the order of the rows changes nothing. Moves the names into the log. */
static void renumber_ids_by_name(struct reader *reader)
{
    struct movement_log *log = reader->log;
    struct known_id *sorted = allocate_zeroed(log->id_count, sizeof *sorted), *next = sorted;
    for (const struct hash_map *at = reader->ids; at; at = hash_map_next(at))
        *next++ = *(const struct known_id *)hash_map_value(at);
    hash_map_clear(&reader->ids, free);
    qsort(sorted, log->id_count, sizeof *sorted, compare_ids);

    uint32_t *renumbered = allocate_zeroed(log->id_count, sizeof *renumbered);
    for (size_t i = 0; i < log->id_count; i++) {
        renumbered[sorted[i].number] = (uint32_t)i;
        arrput(log->id_names, sorted[i].name);
    }
    free(sorted);
    for (size_t i = 0; i < arrlenu(log->rows); i++)
        log->rows[i].id = renumbered[log->rows[i].id];
    free(renumbered);
}

static int compare_rows(const void *left, const void *right)
{
    const struct movement *a = left, *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void measure_row(struct movement_log *log, const struct movement *row)
{
    const float position[] = {row->x, row->y, row->z};
    for (size_t axis = 0; axis < COUNT_OF(position); axis++) {
        if (log->row_count == 0 || position[axis] < log->lower[axis])
            log->lower[axis] = position[axis];
        if (log->row_count == 0 || position[axis] > log->upper[axis])
            log->upper[axis] = position[axis];
    }
}

/* A row that is there twice counts once. Two that disagree are a problem. */
static void keep_distinct_rows(struct reader *reader)
{
    struct movement_log *log = reader->log;
    const struct movement *kept = NULL;
    for (size_t i = 0; i < arrlenu(log->rows); i++) {
        struct movement row = log->rows[i];
        if (!kept || kept->tick != row.tick || kept->id != row.id) {
            log->tick_count += !kept || kept->tick != row.tick;
            measure_row(log, &row);
            log->rows[log->row_count] = row;
            kept = &log->rows[log->row_count++];
        } else if (kept->x != row.x || kept->y != row.y || kept->z != row.z ||
                   kept->radius != row.radius) {
            report_problem(&reader->problems, (struct place){log->name, row.line, 1},
                           "id \"%s\" already has other values for tick %" PRId64
                           ", on line %" PRIu32 "; keep one of the two rows",
                           log->id_names[row.id], row.tick, kept->line);
        }
    }
}

static struct reader start_reading(const char *name, struct movement_log_options options,
                                   FILE *report)
{
    struct movement_log *log = allocate_zeroed(1, sizeof *log);
    log->name = copy_text(name);
    log->options = options;
    log->margin_m = -1;
    return (struct reader){log, .problems = {report, .limit = MAX_PROBLEMS_SHOWN}};
}

static struct movement_log *finish_reading(struct reader *reader)
{
    struct movement_log *log = reader->log;
    renumber_ids_by_name(reader);
    if (log->rows)
        qsort(log->rows, arrlenu(log->rows), sizeof *log->rows, compare_rows);
    else if (!reader->problems.count)
        report_problem(&reader->problems, (struct place){.file = log->name},
                       "the log has a header but no rows");
    keep_distinct_rows(reader);
    if (log->rows && !reader->problems.count && movement_log_resample(log)) {
        /* The new rows are ordered and measured as the file's were. */
        log->row_count = log->tick_count = 0;
        qsort(log->rows, arrlenu(log->rows), sizeof *log->rows, compare_rows);
        keep_distinct_rows(reader);
    }
    if (log->rows)
        movement_log_warn(log, &reader->problems);
    if (!reader->problems.count)
        return log;
    movement_log_free(log);
    return NULL;
}

struct movement_log *movement_log_parse(const struct text_file *file,
                                        struct movement_log_options options, FILE *report)
{
    struct reader reader = start_reading(file->name, options, report);
    read_rows(&reader, file);
    return finish_reading(&reader);
}

struct movement_log *movement_log_load(const char *path, struct movement_log_options options,
                                       FILE *report)
{
    struct reader reader = start_reading(path, options, report);
    struct text_file file;
    if (text_file_read_or_report(&file, path, (size_t)MAX_LOG_MIB << 20, &reader.problems))
        read_rows(&reader, &file);
    /* Before the sort, which needs as much memory again. */
    text_file_free(&file);
    return finish_reading(&reader);
}

void movement_log_free(struct movement_log *log)
{
    if (!log)
        return;
    for (size_t i = 0; i < log->id_count; i++)
        free(log->id_names[i]);
    arrfree(log->id_names);
    arrfree(log->rows);
    free(log->name);
    free(log);
}

void movement_log_print_assumptions(const struct movement_log *log, FILE *stream)
{
    const struct movement_log_options *options = &log->options;
    int64_t first = log->rows[0].tick, last = log->rows[log->row_count - 1].tick;
    fprintf(stream, "%s: %zu rows, %zu ids, %zu ticks from %" PRId64 " to %" PRId64 ", in %s\n",
            log->name, log->row_count, log->id_count, log->tick_count, first, last,
            log->has_z ? "3D" : "2D");
    fprintf(stream, "  assuming %g m a unit (--scale), so it spans %g x %g m\n",
            options->metres_per_unit, log->upper[0] - log->lower[0], log->upper[1] - log->lower[1]);
    fprintf(stream, "  assuming %g ticks a second (--trace-hz), so it lasts %g s\n",
            options->ticks_per_s, (double)(last - first) / options->ticks_per_s);
    if (log->resampled_ticks)
        fprintf(stream,
                "  each row had a time of its own, so all ids were sampled together every %" PRId64
                " ticks (--hold keeps the rows as they are)\n",
                log->resampled_ticks);
    else if (options->hold_ticks)
        fprintf(stream,
                "  assuming that a missing id stays in place for %" PRIu32 " ticks (--hold)\n",
                options->hold_ticks);
    else
        fputs("  assuming that an id missing from a tick has left (--hold keeps it)\n", stream);
}
