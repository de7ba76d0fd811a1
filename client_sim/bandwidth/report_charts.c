#include "report_charts.h"

#include <common/array.h>

#include "chart.h"
#include "tables.h"

enum {
    PAGE_WIDTH = 1020,
    RUNG_HEIGHT = 46,
    BAR_THICKNESS = 15,
    BROADCAST_COLUMN_X = PAGE_WIDTH - 80,
    AOI_COLUMN_X = PAGE_WIDTH - 4
};

/* The same for every behaviour, so that their charts can be compared by eye. */
static struct axis main_runs_bytes_axis(const struct study *study, const char *title)
{
    double least = INFINITY, most = 1;
    for (size_t i = 0; i < arrlenu(study->runs); i++) {
        for (size_t m = 0; study->runs[i].series == SERIES_MAIN && m < study->mode_count; m++) {
            least = fmin(least, study->runs[i].outcomes[m].down.payload);
            most = fmax(most, study->runs[i].outcomes[m].down.wire);
        }
    }
    return axis_log(title, fmax(least / 1.2, 1), most);
}

/* ---- The ladder ---- */

static double down_bytes(const struct outcome *outcome, bool on_wire)
{
    return on_wire ? outcome->down.wire : outcome->down.payload;
}

static void draw_rung_bar(const struct plot *plot, const struct study *study, const struct run *run,
                          size_t place, bool on_wire)
{
    const struct outcome *own = &run->outcomes[place];
    const struct outcome *broadcast = outcome_named(study, run, "broadcast");
    const struct outcome *aoi = outcome_named(study, run, "aoi");
    double bytes = down_bytes(own, on_wire), x = plot_x(plot, bytes);
    double y = PLOT_TOP_MARGIN + ((double)place + (on_wire ? 0.68 : 0.32)) * RUNG_HEIGHT;
    char style[48], text[64];
    snprintf(style, sizeof style, "%s%s", study->modes[place]->name, on_wire ? " faint" : "");
    plot_bar(plot, x, y, BAR_THICKNESS, style);
    snprintf(text, sizeof text, "%s %s", cell_of_amount(bytes).text, on_wire ? "wire" : "payload");
    plot_text(plot, x + 6, y, on_wire ? "note" : "", text);
    plot_text(plot, 0, y, on_wire ? "note" : "title",
              on_wire ? study->modes[place]->sends : study->modes[place]->name);

    const char *column_style = on_wire ? "note end" : "end";
    if (broadcast && own > broadcast)
        plot_text(plot, BROADCAST_COLUMN_X, y, column_style,
                  cell_of_saving(down_bytes(broadcast, on_wire), bytes).text);
    if (aoi && own > aoi)
        plot_text(plot, AOI_COLUMN_X, y, column_style,
                  cell_of_saving(down_bytes(aoi, on_wire), bytes).text);
}

void chart_ladder(FILE *out, const struct study *study, const struct run *run)
{
    char *description = run_describe(study, run);
    char *title = format_text("%s: %s", run_name(run), description);
    struct plot plot = {
        .out = out,
        .title = title,
        .width = PAGE_WIDTH,
        .height = (double)(PLOT_TOP_MARGIN + study->mode_count * RUNG_HEIGHT + PLOT_BOTTOM_MARGIN),
        .left_margin = 185,
        .right_margin = 240,
        .x = main_runs_bytes_axis(study, "bytes a second that each client receives")};
    plot_open(&plot);
    if (study->mode_count > 1 && study->modes[0]->sends_full_state)
        plot_text(&plot, AOI_COLUMN_X, PLOT_TOP_MARGIN - 22, "end", "times fewer bytes");
    if (outcome_named(study, run, "broadcast"))
        plot_text(&plot, BROADCAST_COLUMN_X, PLOT_TOP_MARGIN - 6, "note end", "vs broadcast");
    if (outcome_named(study, run, "aoi"))
        plot_text(&plot, AOI_COLUMN_X, PLOT_TOP_MARGIN - 6, "note end", "vs aoi");
    for (size_t place = 0; place < study->mode_count; place++) {
        draw_rung_bar(&plot, study, run, place, false);
        draw_rung_bar(&plot, study, run, place, true);
    }
    plot_close(&plot);
    free(title);
    free(description);
}

/* ---- Bytes against error ---- */

static void chart_level_errors(FILE *out, const struct study *study, const struct run *run,
                               size_t level)
{
    double tolerance_m = study->tolerances_m[level], most_m = tolerance_m;
    for (size_t m = 0; m < study->mode_count; m++)
        most_m = fmax(most_m, run->outcomes[m].errors[level].max_m);
    char title[96];
    int length = snprintf(title, sizeof title, "%s, level %zu", run_name(run), level + 1);
    if (!run->view.is_whole_scene && !run->takes_view_from_trace)
        snprintf(title + length, sizeof title - (size_t)length, ": within %g m",
                 (double)run->view.radii_m[level]);
    struct plot plot = {.out = out,
                        .title = title,
                        .width = PAGE_WIDTH / 3.0,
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
    for (size_t m = 0; m < study->mode_count; m++) {
        const struct outcome *outcome = &run->outcomes[m];
        labels[m] = (struct label){plot_x(&plot, outcome->errors[level].max_m),
                                   plot_y(&plot, outcome->down.payload), study->modes[m]->name};
        plot_dot(&plot, labels[m].x, labels[m].y, labels[m].text);
    }
    plot_labels(&plot, labels, study->mode_count);
    plot_close(&plot);
}

void chart_errors(FILE *out, const struct study *study, const struct run *run)
{
    for (size_t level = 0; level < run->view.level_count; level++)
        chart_level_errors(out, study, run, level);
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
            run->takes_view_from_trace)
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

static double payload_at(struct sweep_point point, size_t mode, bool of_server)
{
    const struct outcome *outcome = &point.run->outcomes[mode];
    return outcome->down.payload * (of_server ? outcome->mean_clients : 1);
}

static void draw_sweep(FILE *out, const struct study *study, const struct sweep_point *points,
                       struct axis x_axis, bool of_server)
{
    double least = INFINITY, most = 1;
    for (size_t i = 0; i < arrlenu(points) * study->mode_count; i++) {
        double bytes = payload_at(points[i / study->mode_count], i % study->mode_count, of_server);
        least = fmin(least, bytes);
        most = fmax(most, bytes);
    }
    char title[96];
    snprintf(title, sizeof title, "%s: what %s", run_name(points[0].run),
             of_server ? "the server sends in all" : "each client receives");
    struct plot plot = {.out = out,
                        .title = title,
                        .width = PAGE_WIDTH / 2.0,
                        .height = 360,
                        .left_margin = 62,
                        .right_margin = 84,
                        .x = x_axis,
                        .y = axis_log("payload bytes a second", fmax(least, 1), most)};
    plot_open(&plot);
    struct label labels[MODE_COUNT];
    for (size_t m = 0; m < study->mode_count; m++) {
        for (size_t i = 0; i < arrlenu(points); i++) {
            struct label at = {plot_x(&plot, points[i].x),
                               plot_y(&plot, payload_at(points[i], m, of_server)),
                               study->modes[m]->name};
            if (i)
                plot_line(&plot, labels[m].x, labels[m].y, at.x, at.y, at.text);
            plot_dot(&plot, at.x, at.y, at.text);
            labels[m] = at;
        }
    }
    plot_labels(&plot, labels, study->mode_count);
    plot_close(&plot);
}

void chart_sweep(FILE *out, const struct study *study, const struct run *main_run,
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
