#include "chart.h"

#include <math.h>

#include <common/log.h>
#include <common/memory.h>
#include <common/output_file.h>
#include <formats/chart.h>

enum {
    MARGIN = 16,
    NAME_WIDTH = 136,
    CELL_WIDTH = 72,
    CELL_HEIGHT = 26,
    HEADER_HEIGHT = 72,
    PEER_GAP = 8,
    LEGEND_HEIGHT = 48,
    LEAST_COLUMNS = 7 /* that the title and the legend need */
};

/* For each shade, from light to dark: the most that its times are slower than the fastest. */
static const double most_slowdowns[SHADE_COUNT] = {INFINITY, 100, 20, 5, 2, 1};
static const char *const shade_labels[SHADE_COUNT] = {"slower",     "to 100\u00d7", "to 20\u00d7",
                                                      "to 5\u00d7", "to 2\u00d7",   "fastest"};

static size_t shade_of(const struct heat *heat, const struct result *result)
{
    if (result->outcome != OUTCOME_OK)
        return 0;
    double least_ms = result->median_ms;
    for (size_t i = 0; i < heat->count; i++)
        if (heat->results[i].outcome == OUTCOME_OK)
            least_ms = fmin(least_ms, heat->results[i].median_ms);
    size_t shade = SHADE_COUNT - 1;
    while (shade && result->median_ms > least_ms * most_slowdowns[shade])
        shade--;
    return shade;
}

static struct plot_box cell_at(size_t x, size_t y)
{
    return (struct plot_box){(double)x + 1, (double)y + 1, CELL_WIDTH - 2, CELL_HEIGHT - 2};
}

static size_t column_x(size_t column)
{
    return MARGIN + NAME_WIDTH + column * CELL_WIDTH;
}

static size_t row_y(const struct heat *heat, size_t row)
{
    return HEADER_HEIGHT + row * CELL_HEIGHT + (heat->results[row].contender.peer ? PEER_GAP : 0);
}

static void draw_column(const struct plot *plot, const struct heat *heat, size_t x)
{
    plot_text(plot, (double)x + CELL_WIDTH / 2.0, HEADER_HEIGHT - 10, "small middle",
              heat->workload->name);
    for (size_t row = 0; row < heat->count; row++) {
        const struct result *result = &heat->results[row];
        char figure[32];
        double ms = result->median_ms;
        snprintf(figure, sizeof figure, "%.*f", (ms < 100) + (ms < 10) + (ms < 0.1), ms);
        plot_cell(plot, cell_at(x, row_y(heat, row)), shade_of(heat, result),
                  result->outcome == OUTCOME_OK ? figure : outcome_text(result->outcome));
    }
}

static void draw_row_name(const struct plot *plot, size_t y, const char *name, const char *note)
{
    char text[96];
    snprintf(text, sizeof text, "%s%s", name, note);
    plot_text(plot, (double)column_x(0) - 8, (double)y + CELL_HEIGHT / 2.0, "end", text);
}

static void draw(FILE *svg, const struct heat *heats, size_t heat_count)
{
    size_t width = column_x(heat_count > LEAST_COLUMNS ? heat_count : LEAST_COLUMNS) + MARGIN;
    size_t height = row_y(heats, heats->count - 1) + CELL_HEIGHT + LEGEND_HEIGHT + MARGIN;
    struct plot plot = {
        svg,           "Median milliseconds for one step of each workload. Darker is faster.",
        (double)width, (double)height,
        MARGIN,        .stands_alone = true};
    plot_open(&plot);
    for (size_t row = 0; row < heats->count; row++) {
        const struct contender *contender = &heats->results[row].contender;
        draw_row_name(&plot, row_y(heats, row), contender->name, contender->peer ? " (peer)" : "");
    }
    bool was_busy = false;
    for (size_t column = 0; column < heat_count; column++) {
        draw_column(&plot, &heats[column], column_x(column));
        was_busy |= machine_was_busy(heats[column].results, heats[column].count);
    }
    size_t legend_y = height - MARGIN - CELL_HEIGHT;
    draw_row_name(&plot, legend_y, "Within a column", ":");
    plot_legend(&plot, cell_at(column_x(0), legend_y), shade_labels);
    if (was_busy)
        plot_text(&plot, MARGIN, 44, "failed", BUSY_MACHINE_WARNING);
    plot_close(&plot);
}

bool write_chart(const char *path, const struct heat *heats, size_t heat_count)
{
    struct failure failure;
    FILE *svg = output_open(path, &failure);
    if (svg)
        draw(svg, heats, heat_count);
    bool written = svg && output_commit(svg, path, &failure);
    if (!written)
        log_error("%s", failure.text);
    return written;
}
