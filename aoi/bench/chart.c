#include "chart.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include <common/log.h>
#include <common/memory.h>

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

/* One hue from light to dark, which reads in grey and with any colour vision. */
static const struct shade {
    double most_slowdown;
    const char *label, *fill, *ink;
} shades[] = {
    {1, "fastest", "#08306b", "white"},        {2, "to 2\u00d7", "#2171b5", "white"},
    {5, "to 5\u00d7", "#6baed6", "black"},     {20, "to 20\u00d7", "#b0d2e8", "black"},
    {100, "to 100\u00d7", "#deebf7", "black"}, {INFINITY, "slower", "#f4f4f4", "#555"},
};

static const struct shade *shade_of(const struct heat *heat, const struct result *result)
{
    if (result->outcome != OUTCOME_OK)
        return &shades[COUNT_OF(shades) - 1];
    double least_ms = result->median_ms;
    for (size_t i = 0; i < heat->count; i++)
        if (heat->results[i].outcome == OUTCOME_OK)
            least_ms = fmin(least_ms, heat->results[i].median_ms);
    const struct shade *shade = shades;
    while (result->median_ms > least_ms * shade->most_slowdown)
        shade++;
    return shade;
}

static void draw_cell(FILE *svg, size_t x, size_t y, const struct shade *shade, const char *text)
{
    fprintf(svg,
            "<rect x='%zu' y='%zu' width='%d' height='%d' rx='3' fill='%s'/>"
            "<text x='%zu' y='%zu' text-anchor='middle' fill='%s'>%s</text>\n",
            x + 1, y + 1, CELL_WIDTH - 2, CELL_HEIGHT - 2, shade->fill, x + CELL_WIDTH / 2, y + 17,
            shade->ink, text);
}

static size_t column_x(size_t column)
{
    return MARGIN + NAME_WIDTH + column * CELL_WIDTH;
}

static size_t row_y(const struct heat *heat, size_t row)
{
    return HEADER_HEIGHT + row * CELL_HEIGHT + (heat->results[row].contender.peer ? PEER_GAP : 0);
}

static void draw_column(FILE *svg, const struct heat *heat, size_t x)
{
    fprintf(svg, "<text x='%zu' y='%d' text-anchor='middle' font-size='11'>%s</text>\n",
            x + CELL_WIDTH / 2, HEADER_HEIGHT - 7, heat->workload->name);
    for (size_t row = 0; row < heat->count; row++) {
        const struct result *result = &heat->results[row];
        char figure[32];
        double ms = result->median_ms;
        snprintf(figure, sizeof figure, "%.*f", (ms < 100) + (ms < 10) + (ms < 0.1), ms);
        draw_cell(svg, x, row_y(heat, row), shade_of(heat, result),
                  result->outcome == OUTCOME_OK ? figure : outcome_text(result->outcome));
    }
}

static void draw_row_name(FILE *svg, size_t y, const char *name, const char *note)
{
    fprintf(svg, "<text x='%zu' y='%zu' text-anchor='end'>%s%s</text>\n", column_x(0) - 8, y + 17,
            name, note);
}

static void draw_warning(FILE *svg, const struct heat *heats, size_t heat_count)
{
    bool was_busy = false;
    for (size_t i = 0; i < heat_count; i++)
        was_busy |= machine_was_busy(heats[i].results, heats[i].count);
    if (was_busy)
        fprintf(svg, "<text x='%d' y='48' fill='#b00'>%s</text>\n", MARGIN, BUSY_MACHINE_WARNING);
}

static void draw(FILE *svg, const struct heat *heats, size_t heat_count)
{
    size_t width = column_x(heat_count > LEAST_COLUMNS ? heat_count : LEAST_COLUMNS) + MARGIN;
    size_t height = row_y(heats, heats->count - 1) + CELL_HEIGHT + LEGEND_HEIGHT + MARGIN;
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %zu %zu' width='%zu' "
            "height='%zu' font-family='Helvetica, Arial, sans-serif' font-size='13'>\n"
            "<title>Time taken by each AOI index on each workload</title>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='30' font-size='16' font-weight='bold'>Median milliseconds for one "
            "step of each workload. Darker is faster.</text>\n",
            width, height, width, height, MARGIN);
    for (size_t row = 0; row < heats->count; row++) {
        const struct contender *contender = &heats->results[row].contender;
        draw_row_name(svg, row_y(heats, row), contender->name, contender->peer ? " (peer)" : "");
    }
    for (size_t column = 0; column < heat_count; column++)
        draw_column(svg, &heats[column], column_x(column));

    size_t legend_y = height - MARGIN - CELL_HEIGHT;
    draw_row_name(svg, legend_y, "Within a column", ":");
    for (size_t i = 0; i < COUNT_OF(shades); i++)
        draw_cell(svg, column_x(i), legend_y, &shades[i], shades[i].label);
    draw_warning(svg, heats, heat_count);
    fputs("</svg>\n", svg);
}

bool write_chart(const char *path, const struct heat *heats, size_t heat_count)
{
    FILE *svg = fopen(path, "w");
    bool written = svg != NULL;
    if (svg) {
        draw(svg, heats, heat_count);
        written = !ferror(svg);
        written &= fclose(svg) == 0;
    }
    if (!written)
        log_error("cannot write %s: %s", path, strerror(errno));
    return written;
}
