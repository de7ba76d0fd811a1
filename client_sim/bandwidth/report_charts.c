#include "report_charts.h"

#include <common/array.h>
#include <formats/chart.h>

#include "tables.h"

enum {
    RUNG_HEIGHT = 54,
    BAR_THICKNESS = 13
};

/* The same for every behaviour, so that their charts can be compared by eye. */
static struct axis main_runs_bytes_axis(const struct study *study, const char *title)
{
    double least = INFINITY, most = 1;
    for (size_t i = 0; i < arrlenu(study->runs); i++) {
        for (size_t m = 0; study->runs[i].series == SERIES_MAIN && m < study->mode_count; m++) {
            struct rate down = study->runs[i].outcomes[m].down;
            least = down.payload > 0 ? fmin(least, down.payload) : least;
            most = fmax(most, down.wire);
        }
    }
    return axis_log(title, fmin(least / 1.2, most), most);
}

/* ---- The ladder ---- */

static void draw_bar(const struct plot *plot, double y, double bytes, const char *mode,
                     bool on_wire)
{
    char style[48], text[96];
    double x = bytes > 0 ? plot_x(plot, bytes) : plot->left_margin;
    snprintf(style, sizeof style, "%s%s", mode, on_wire ? " faint" : "");
    plot_bar(plot, x, y, BAR_THICKNESS, style);
    snprintf(text, sizeof text, "%s %s", cell_of_amount(bytes).text, on_wire ? "wire" : "payload");
    plot_text(plot, x + 5, y, on_wire ? "note" : "", text);
}

static void draw_rung(const struct plot *plot, const struct mode *mode,
                      const struct outcome *outcome, double top)
{
    plot_text(plot, plot->left_margin, top + 10, "title", mode->name);
    plot_text(plot, plot->left_margin + 84, top + 10, "note", mode->sends);
    draw_bar(plot, top + 26, outcome->down.payload, mode->name, false);
    draw_bar(plot, top + 41, outcome->down.wire, mode->name, true);
}

void chart_ladder(FILE *out, const struct study *study, const struct run *run)
{
    struct plot plot = {
        .out = out,
        .title = run_name(study, run),
        .width = CHART_WIDTH,
        .height = (double)(PLOT_TOP_MARGIN + study->mode_count * RUNG_HEIGHT + PLOT_BOTTOM_MARGIN),
        .left_margin = 10,
        .right_margin = 100,
        .x = main_runs_bytes_axis(study, "bytes a second for each client")};
    plot_open(&plot);
    for (size_t place = 0; place < study->mode_count; place++)
        draw_rung(&plot, study->modes[place], &run->outcomes[place],
                  (double)(PLOT_TOP_MARGIN + place * RUNG_HEIGHT));
    plot_close(&plot);
}

/* ---- Bytes against error ---- */

static void chart_level_errors(FILE *out, const struct study *study, const struct run *run,
                               size_t level)
{
    double tolerance_m = study->tolerances_m[level], most_m = tolerance_m;
    for (size_t m = 0; m < study->mode_count; m++)
        most_m = fmax(most_m, run->outcomes[m].errors[level].max_m);
    char title[96];
    int length = snprintf(title, sizeof title, "%s, level %zu", run_name(study, run), level + 1);
    if (run->view_source == VIEW_GIVEN)
        snprintf(title + length, sizeof title - (size_t)length, ": within %g m",
                 (double)run->view.radii_m[level]);
    struct plot plot = {.out = out,
                        .title = title,
                        .width = CHART_WIDTH,
                        .height = 320,
                        .left_margin = 58,
                        .right_margin = 74,
                        .x = axis_linear("largest position error, metres", most_m),
                        .y = main_runs_bytes_axis(study, "payload B/s a client")};
    plot_open(&plot);
    double tolerance_x = plot_x(&plot, tolerance_m);
    plot_line(&plot, tolerance_x, PLOT_TOP_MARGIN, tolerance_x, plot_y(&plot, 0), "limit");
    plot_text(&plot, tolerance_x, PLOT_TOP_MARGIN - 8, "note middle", "tolerance");

    struct label labels[MODE_COUNT];
    size_t count = 0;
    for (size_t m = 0; m < study->mode_count; m++) {
        const struct outcome *outcome = &run->outcomes[m];
        if (outcome->down.payload == 0)
            continue;
        struct label *label = &labels[count++];
        *label = (struct label){plot_x(&plot, outcome->errors[level].max_m),
                                plot_y(&plot, outcome->down.payload), study->modes[m]->name,
                                study->modes[m]->name};
        plot_dot(&plot, label->x, label->y, label->style);
    }
    plot_labels(&plot, labels, count);
    plot_close(&plot);
}

void chart_errors(FILE *out, const struct study *study, const struct run *run)
{
    for (size_t level = 0; level < run_level_count(study, run); level++) {
        if (run->outcomes[0].errors[level].sample_count)
            chart_level_errors(out, study, run, level);
    }
}

/* ---- Lines, over a table of their values ---- */

enum {
    MAX_POINTS = 17 /* a sweep, and its main run */
};

struct line {
    const char *name, *style;
    bool is_in_metres; /* or else in bytes */
    double values[MAX_POINTS];
};

static void write_values(FILE *out, const double *xs, size_t point_count, const struct line *lines,
                         size_t line_count)
{
    fputs("<div class='table'><table>\n<tr><th>", out);
    for (size_t i = 0; i < point_count; i++)
        fprintf(out, "<th>%g", xs[i]);
    for (size_t l = 0; l < line_count; l++) {
        fprintf(out, "\n<tr><td class='%s'>%s", lines[l].style, lines[l].name);
        for (size_t i = 0; i < point_count; i++)
            if (lines[l].is_in_metres)
                fprintf(out, "<td>%.2f", lines[l].values[i]);
            else
                fprintf(out, "<td>%s", cell_of_amount(lines[l].values[i]).text);
    }
    fputs("\n</table></div>", out);
}

/* A log axis has no place for 0, so only the table under the chart shows that. */
static void draw_lines(const struct plot *plot, const double *xs, size_t point_count,
                       const struct line *lines, size_t line_count)
{
    fputs("<figure>", plot->out);
    plot_open(plot);
    struct label labels[MODE_COUNT];
    size_t label_count = 0;
    for (const struct line *line = lines; line < lines + line_count; line++) {
        struct label last = {0};
        for (size_t i = 0; i < point_count; i++) {
            if (line->values[i] == 0 && plot->y.is_log)
                continue;
            struct label at = {plot_x(plot, xs[i]), plot_y(plot, line->values[i]), line->style,
                               line->name};
            if (last.text)
                plot_line(plot, last.x, last.y, at.x, at.y, line->style);
            plot_dot(plot, at.x, at.y, line->style);
            last = at;
        }
        if (last.text)
            labels[label_count++] = last;
    }
    plot_labels(plot, labels, label_count);
    plot_close(plot);
    write_values(plot->out, xs, point_count, lines, line_count);
    fputs("</figure>\n", plot->out);
}

/* ---- Error against delay ---- */

static void chart_level_delay(FILE *out, const struct study *study, const struct run *run,
                              size_t level)
{
    const struct outcome *outcome = &run->outcomes[study->mode_count - 1];
    struct line lines[] = {{"present", "aoi", .is_in_metres = true},
                           {"drawn", "delta", .is_in_metres = true},
                           {"present, loss", "levels", .is_in_metres = true},
                           {"drawn, loss", "predict", .is_in_metres = true}};
    /* The networks come without loss, and then the same with it. */
    size_t first = study->has_own_network, count = (study->network_count - first) / 2;
    double rtts_ms[MAX_POINTS] = {0}, most_m = study->tolerances_m[level];
    for (size_t i = 0; i < 2 * count; i++) {
        const struct delayed_errors *errors = &outcome->delayed[first + i];
        struct line *pair = &lines[i / count * 2];
        rtts_ms[i % count] = study->networks[first + i].rtt_ms;
        pair[0].values[i % count] = errors->extrapolated[level].p99_m;
        pair[1].values[i % count] = errors->drawn[level].p99_m;
        most_m = fmax(most_m, fmax(errors->extrapolated[level].p99_m, errors->drawn[level].p99_m));
    }
    char title[96];
    snprintf(title, sizeof title, "%s under %s, level %zu", run_name(study, run),
             study->modes[study->mode_count - 1]->name, level + 1);
    struct plot plot = {.out = out,
                        .title = title,
                        .width = CHART_WIDTH,
                        .height = 280,
                        .left_margin = 58,
                        .right_margin = 92,
                        .x = axis_linear("round trip, ms", rtts_ms[count - 1]),
                        .y = axis_linear("p99 position error, metres", most_m)};
    draw_lines(&plot, rtts_ms, count, lines, COUNT_OF(lines));
}

void chart_delay(FILE *out, const struct study *study, const struct run *run)
{
    for (size_t level = 0; level < run_level_count(study, run); level++) {
        const struct outcome *outcome = &run->outcomes[study->mode_count - 1];
        if (outcome->delayed[study->has_own_network].drawn[level].sample_count)
            chart_level_delay(out, study, run, level);
    }
}

/* ---- Sweeps ---- */

struct sweep_point {
    double x;
    const struct run *run;
};

static int compare_points(const void *a, const void *b)
{
    const struct sweep_point *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

/* Growable, from left to right. */
static struct sweep_point *points_of_series(const struct study *study, const struct run *main_run,
                                            enum series series)
{
    struct sweep_point *points = NULL;
    for (size_t i = 0; i < arrlenu(study->runs); i++) {
        const struct run *run = &study->runs[i];
        if (run->behaviour != main_run->behaviour || (run->series != series && run != main_run) ||
            (series == SERIES_VIEW && run->view_source != VIEW_GIVEN))
            continue;
        double x = series == SERIES_VIEW ? view_outer_radius_m(run->view) : (double)run->bots;
        arrput(points, ((struct sweep_point){x, run}));
    }
    if (points)
        qsort(points, arrlenu(points), sizeof *points, compare_points);
    return points;
}

static const char *population_axis_title(const struct sweep_point *points)
{
    const struct run *least = points[0].run, *most = arrlast(points).run;
    double area_ratio = (double)most->size_m.x / least->size_m.x * most->size_m.y / least->size_m.y;
    if (area_ratio == 1)
        return "bots, on the same area";
    double density_ratio = (double)most->bots / least->bots / area_ratio;
    return fabs(density_ratio - 1) < 0.1 ? "bots, at the same density" : "bots, on varying areas";
}

static void draw_sweep(FILE *out, const struct study *study, const struct sweep_point *points,
                       struct axis x_axis, bool of_server)
{
    double xs[MAX_POINTS] = {0}, least = INFINITY, most = 1;
    struct line lines[MODE_COUNT] = {0};
    for (size_t m = 0; m < study->mode_count; m++) {
        lines[m].name = lines[m].style = study->modes[m]->name;
        for (size_t i = 0; i < arrlenu(points); i++) {
            const struct outcome *outcome = &points[i].run->outcomes[m];
            double bytes = outcome->down.payload * (of_server ? outcome->mean_clients : 1);
            xs[i] = points[i].x;
            lines[m].values[i] = bytes;
            least = bytes > 0 ? fmin(least, bytes) : least;
            most = fmax(most, bytes);
        }
    }
    char title[96];
    snprintf(title, sizeof title, "%s: what %s", run_name(study, points[0].run),
             of_server ? "the server sends in all" : "each client receives");
    struct plot plot = {.out = out,
                        .title = title,
                        .width = CHART_WIDTH,
                        .height = 320,
                        .left_margin = 58,
                        .right_margin = 74,
                        .x = x_axis,
                        .y = axis_log("payload bytes a second", fmin(least, most), most)};
    draw_lines(&plot, xs, arrlenu(points), lines, study->mode_count);
}

static void chart_sweep(FILE *out, const struct study *study, const struct run *main_run,
                        enum series series)
{
    struct sweep_point *points = points_of_series(study, main_run, series);
    if (arrlenu(points) > 1) {
        struct axis x_axis =
            series == SERIES_VIEW
                ? axis_linear("outer view radius, metres", arrlast(points).x)
                : axis_log(population_axis_title(points), points[0].x, arrlast(points).x);
        draw_sweep(out, study, points, x_axis, false);
        draw_sweep(out, study, points, x_axis, true);
    }
    arrfree(points);
}

void chart_population(FILE *out, const struct study *study, const struct run *run)
{
    chart_sweep(out, study, run, SERIES_POPULATION);
}

void chart_view_radius(FILE *out, const struct study *study, const struct run *run)
{
    chart_sweep(out, study, run, SERIES_VIEW);
}
