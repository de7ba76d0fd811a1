#include "tables.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>

#include <common/array.h>

/* What a row is made from. A baseline is NULL when the study left its mode out. */
struct source {
    const struct study *study;
    const struct outcome *own, *broadcast, *aoi;
};

static const char *const LEVEL_HEADINGS[LEVEL_COUNT] = {"level 1", "level 2", "level 3"};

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

struct cell cell_of_figure(double amount)
{
    if (amount >= 100 || amount <= 0)
        return cell_of_amount(amount);
    return cell_of("%.*f", 2 - (int)floor(log10(amount)), amount);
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
    if (!row.study->trace && !row.study->journal) { /* whose clients send nothing */
        add_cell(table, "up payload", cell_of_amount(row.own->up.payload));
        add_cell(table, "up wire", cell_of_amount(row.own->up.wire));
    }
    add_cell(table, "server MB/s",
             cell_of("%.3f", row.own->down.payload * row.own->mean_clients / 1e6));
}

static void add_accuracy_row(struct figure_table *table, struct source row)
{
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        struct level_error error = row.own->errors[level];
        add_cell(table, LEVEL_HEADINGS[level],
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
    if (!row.study->journal)
        add_cell(table, "all learnt of everyone",
                 row.own->learnt_everyone ? cell_of("in %.1f s", row.own->learning_s)
                                          : cell_of("no"));
    add_cell(table, "longest outside tolerance", cell_of("%.1f s", row.own->longest_lapse_s));
}

static void add_spread_row(struct figure_table *table, struct source row)
{
    add_cell(table, "median", cell_of_amount(row.own->median_payload));
    add_cell(table, "p99", cell_of_amount(row.own->p99_payload));
    add_cell(table, "worst", cell_of_amount(row.own->worst_payload));
}

static void add_delayed_cells(struct figure_table *table, const struct level_error *errors)
{
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
        struct level_error error = errors[level];
        add_cell(table, LEVEL_HEADINGS[level],
                 error.sample_count ? cell_of("%.3f / %.3f", mean_error_m(error), error.p99_m)
                                    : cell_of("-"));
    }
}

static void add_extrapolated_row(struct figure_table *table, struct source row)
{
    add_delayed_cells(table, row.own->delayed[0].extrapolated);
}

static void add_drawn_row(struct figure_table *table, struct source row)
{
    add_delayed_cells(table, row.own->delayed[0].drawn);
}

static void add_month_row(struct figure_table *table, struct source row)
{
    add_cell(table, "terabytes", cell_of_figure(monthly_tb(row.study, row.own)));
    if (row.study->price_per_gb > 0)
        add_cell(table, "cost", cell_of_figure(monthly_cost(row.study, row.own)));
}

/* A table with a row for each mode. */
static __attribute__((format(printf, 5, 6))) void
add_table(struct figure_table **tables, const struct study *study, const struct run *run,
          void (*add_row)(struct figure_table *table, struct source row), const char *title, ...)
{
    struct source row = {study, .broadcast = outcome_named(study, run, "broadcast"),
                         .aoi = outcome_named(study, run, "aoi")};
    struct figure_table table = {0};
    va_list arguments;
    va_start(arguments, title);
    vsnprintf(table.title, sizeof table.title, title, arguments);
    va_end(arguments);
    for (; table.row_count < study->mode_count; table.row_count++) {
        table.column_count = 0;
        add_cell(&table, "mode", cell_of("%s", study->modes[table.row_count]->name));
        row.own = &run->outcomes[table.row_count];
        add_row(&table, row);
    }
    arrput(*tables, table);
}

/* A script chooses a call's name, which must not steer the terminal. */
static struct cell cell_of_name(const char *name)
{
    struct cell cell = cell_of("%s", name);
    for (char *at = cell.text; *at; at++)
        *at = iscntrl((unsigned char)*at) ? '?' : *at;
    return cell;
}

static void add_costs(struct figure_table **tables, const struct study *study, const char *noun,
                      const struct named_costs *costs)
{
    struct figure_table table = {0};
    snprintf(table.title, sizeof table.title, "Payload by %s under %s, dearest first", noun,
             study->modes[study->mode_count - 1]->name);
    for (; table.row_count < costs->count && table.row_count < MAX_ROWS; table.row_count++) {
        const struct named_cost *cost = &costs->items[table.row_count];
        table.column_count = 0;
        add_cell(&table, noun, cell_of_name(cost->name));
        add_cell(&table, "bytes a second a client", cell_of_figure(cost->bytes_per_client_s));
    }
    if (table.row_count)
        arrput(*tables, table);
}

struct figure_table *tables_of_run(const struct study *study, const struct run *run, bool is_brief)
{
    struct figure_table *tables = NULL;
    const struct network *network = &study->networks[0];
    add_table(&tables, study, run, add_ladder_row,
              "Bytes a second for each client; savings are payload / wire");
    if (study->players)
        add_table(&tables, study, run, add_month_row,
                  "A month of wire bytes, with %s players online on average",
                  cell_of_amount(study->players).text);
    if (study->has_own_network) {
        add_table(
            &tables, study, run, add_extrapolated_row,
            "Position error in metres at %g ms round trip, %g ms jitter and %g%% loss, mean / p99",
            network->rtt_ms, network->jitter_ms, network->loss_percent);
        add_table(&tables, study, run, add_drawn_row,
                  "The same as Sightline's clients draw it, smoothly and so later");
    }
    if (is_brief)
        return tables;
    add_table(&tables, study, run, add_accuracy_row,
              "Position error in metres with no network delay, mean / largest");
    add_table(&tables, study, run, add_spread_row, "Payload bytes a second, over the clients");
    add_table(&tables, study, run, add_kinds_row,
              "Payload by kind (presence is enters, leaves and levels)");
    add_costs(&tables, study, "property", &run->outcomes[study->mode_count - 1].properties);
    add_costs(&tables, study, "call", &run->outcomes[study->mode_count - 1].calls);
    if (study->budget_bytes_s)
        add_table(&tables, study, run, add_budget_row,
                  "Under a budget of %s bytes a second, which broadcast and aoi ignore",
                  cell_of_amount(study->budget_bytes_s).text);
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

static void print_run(const struct study *study, const struct run *run, FILE *stream)
{
    char *description = run_describe(study, run);
    fprintf(stream, "\n== %s: %s, %u Hz, %u ticks ==\n", run_name(study, run), description,
            study->tick_hz, study->ticks);
    free(description);
    struct figure_table *tables = tables_of_run(study, run, study->is_brief);
    for (size_t i = 0; i < arrlenu(tables); i++)
        print_table(&tables[i], stream);
    arrfree(tables);
}

void tables_print(const struct study *study, FILE *stream)
{
    for (size_t i = 0; i < arrlenu(study->runs); i++)
        if (!study->runs[i].is_for_report_only)
            print_run(study, &study->runs[i], stream);
    fputs(study->journal ? "\nEvery mode was given the recorded run.\n"
                         : "\nThe clients, the server and the kernel counted the same payload.\n",
          stream);
}
