#include "tables.h"

#include <assert.h>
#include <stdarg.h>

#include <common/array.h>

/* What a row is made from. A baseline is NULL when the study left its mode out. */
struct source {
    const struct study *study;
    const struct outcome *own, *broadcast, *aoi;
};

static __attribute__((format(printf, 1, 2))) struct cell cell_of(const char *format, ...)
{
    struct cell cell;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell.text, sizeof cell.text, format, arguments);
    va_end(arguments);
    return cell;
}

struct cell cell_of_amount(double amount)
{
    if (amount > 0 && amount < 9.95)
        return cell_of("%.1f", amount);
    struct cell digits = cell_of("%.0f", amount), grouped = {{0}};
    size_t count = strlen(digits.text), used = 0;
    for (size_t i = 0; i < count && used + 2 < sizeof grouped.text; i++) {
        if (i && (count - i) % 3 == 0)
            grouped.text[used++] = ',';
        grouped.text[used++] = digits.text[i];
    }
    return grouped;
}

struct cell cell_of_saving(double before, double after)
{
    return after > 0 ? cell_of("%sx", cell_of_amount(before / after).text) : cell_of("-");
}

/* Every row adds the same columns, so each sets the same headings. */
static void add_cell(struct figure_table *table, const char *heading, struct cell cell)
{
    assert(table->column_count < MAX_COLUMNS);
    table->headings[table->column_count] = heading;
    table->cells[table->row_count][table->column_count++] = cell;
}

static struct cell savings(const struct outcome *baseline, const struct outcome *own)
{
    return cell_of("%s / %s", cell_of_saving(baseline->down.payload, own->down.payload).text,
                   cell_of_saving(baseline->down.wire, own->down.wire).text);
}

static void add_ladder_row(struct figure_table *table, struct source row)
{
    add_cell(table, "payload", cell_of_amount(row.own->down.payload));
    add_cell(table, "wire", cell_of_amount(row.own->down.wire));
    if (row.broadcast && row.study->mode_count > 1)
        add_cell(table, "vs broadcast", savings(row.broadcast, row.own));
    if (row.aoi && row.study->mode_count > 1)
        add_cell(table, "vs aoi",
                 row.own == row.broadcast ? cell_of("-") : savings(row.aoi, row.own));
    if (!row.study->trace) { /* which moves by orders, so that its clients send nothing */
        add_cell(table, "up payload", cell_of_amount(row.own->up.payload));
        add_cell(table, "up wire", cell_of_amount(row.own->up.wire));
    }
    add_cell(table, "server MB/s",
             cell_of("%.3f", row.own->down.payload * row.own->mean_clients / 1e6));
}

static void add_accuracy_row(struct figure_table *table, struct source row)
{
    static const char *const headings[LEVEL_COUNT] = {"level 1", "level 2", "level 3"};
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        struct level_error error = row.own->errors[level];
        add_cell(table, headings[level],
                 error.sample_count ? cell_of("%.3f / %.3f", mean_error_m(error), error.max_m)
                                    : cell_of("-"));
    }
    add_cell(table, "in view", cell_of("%.1f", row.own->mean_visible));
    add_cell(table, "decoding", cell_of_amount(row.own->decoding_clients));
    add_cell(table, "violations", cell_of("%.0f", (double)row.own->violations));
}

static void add_kinds_row(struct figure_table *table, struct source row)
{
    for (size_t kind = 0; kind < BYTE_KIND_COUNT; kind++)
        add_cell(table, BYTE_KINDS[kind], cell_of_amount(row.own->bytes_by_kind[kind]));
    add_cell(table, "server CPU ms a tick", cell_of("%.2f", row.own->server_cpu_ms_per_tick));
}

static void add_budget_row(struct figure_table *table, struct source row)
{
    add_cell(table, "most bytes in 1 s", cell_of_amount((double)row.own->peak_bytes_in_1_s));
    add_cell(table, "all learnt of everyone",
             row.own->learnt_everyone ? cell_of("in %.1f s", row.own->learning_s) : cell_of("no"));
    add_cell(table, "longest outside tolerance", cell_of("%.1f s", row.own->longest_lapse_s));
}

static const struct {
    const char *title;
    void (*add_row)(struct figure_table *table, struct source row);
    bool needs_budget;
} LAYOUTS[] = {
    {"Bytes a second for each client; savings are payload / wire", add_ladder_row, false},
    {"Position error in metres, mean / largest", add_accuracy_row, false},
    {"Payload by kind (presence is enters, leaves and levels)", add_kinds_row, false},
    {"Under the budget, which broadcast and aoi ignore", add_budget_row, true},
};

struct figure_table *tables_of_run(const struct study *study, const struct run *run)
{
    struct source row = {study, .broadcast = outcome_named(study, run, "broadcast"),
                         .aoi = outcome_named(study, run, "aoi")};
    struct figure_table *tables = NULL;
    for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++) {
        if (LAYOUTS[i].needs_budget && !study->budget_bytes_s)
            continue;
        struct figure_table table = {.title = LAYOUTS[i].title};
        for (; table.row_count < study->mode_count; table.row_count++) {
            table.column_count = 0;
            add_cell(&table, "mode", cell_of("%s", study->modes[table.row_count]->name));
            row.own = &run->outcomes[table.row_count];
            LAYOUTS[i].add_row(&table, row);
        }
        arrput(tables, table);
    }
    return tables;
}

static int column_width(const struct figure_table *table, size_t column)
{
    size_t width = column ? strlen(table->headings[column]) : strlen("broadcast");
    for (size_t row = 0; row < table->row_count; row++)
        if (strlen(table->cells[row][column].text) > width)
            width = strlen(table->cells[row][column].text);
    return column ? (int)width : -(int)width;
}

static void print_table(const struct figure_table *table, FILE *stream)
{
    fprintf(stream, "%s\n", table->title);
    for (size_t line = 0; line <= table->row_count; line++) {
        for (size_t column = 0; column < table->column_count; column++)
            fprintf(stream, "  %*s", column_width(table, column),
                    line ? table->cells[line - 1][column].text : table->headings[column]);
        fputc('\n', stream);
    }
}

static void print_run(const struct study *study, const struct run *run, bool is_ladder_only,
                      FILE *stream)
{
    char *description = run_describe(study, run);
    fprintf(stream, "\n== %s: %s, %u Hz, %u ticks ==\n", run_name(run), description, study->tick_hz,
            study->ticks);
    free(description);
    struct figure_table *tables = tables_of_run(study, run);
    for (size_t i = 0; i < (is_ladder_only ? 1 : arrlenu(tables)); i++)
        print_table(&tables[i], stream);
    arrfree(tables);
}

void tables_print(const struct study *study, FILE *stream)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        if (!study->runs[i].is_for_report_only)
            print_run(study, &study->runs[i], study->is_brief, stream);
    fputs("\nThe clients, the server and the kernel counted the same payload.\n", stream);
}
