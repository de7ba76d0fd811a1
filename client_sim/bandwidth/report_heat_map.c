#include "report_heat_map.h"

#include <formats/chart.h>

#include "report_charts.h"
#include "tables.h"

enum {
    TOP = 46,
    LEGEND_HEIGHT = 22,
    WALL_ROWS = 128 /* and as many columns, along the longer side */
};

/* The darkest is for at least half of the dearest cell, and each lighter one for a third of that.
 */
static double least_share(size_t shade)
{
    return 0.5 / pow(3, (double)(SHADE_COUNT - 1 - shade));
}

static size_t shade_of(double share)
{
    size_t shade = SHADE_COUNT - 1;
    while (shade > 1 && share < least_share(shade))
        shade--;
    return shade;
}

static double dearest_cell(const struct heat_map *map)
{
    float most = 0;
    for (size_t row = 0; row < HEAT_MAP_SIDE; row++)
        for (size_t column = 0; column < HEAT_MAP_SIDE; column++)
            most = fmaxf(most, map->cells[row][column]);
    return most;
}

static void draw_cells(const struct plot *plot, const struct heat_map *map, struct plot_box scene)
{
    double side = (double)CHART_WIDTH / HEAT_MAP_SIDE, most = dearest_cell(map);
    plot_cell(plot, scene, 0, NULL);
    for (size_t row = 0; row < HEAT_MAP_SIDE; row++) {
        for (size_t column = 0; column < HEAT_MAP_SIDE; column++) {
            double x = (double)column * side, y = (double)row * side;
            struct plot_box cell = {x, scene.y + y, fmin(side + 0.4, scene.width - x),
                                    fmin(side + 0.4, scene.height - y)};
            if (map->cells[row][column] > 0)
                plot_cell(plot, cell, shade_of(map->cells[row][column] / most), NULL);
        }
    }
}

static void draw_walls(const struct plot *plot, const struct ground *ground)
{
    float step_m = fmaxf(ground->width_m, ground->height_m) / WALL_ROWS;
    double step = (double)CHART_WIDTH / WALL_ROWS;
    for (int row = 0; ((float)row + 0.5F) * step_m < ground->height_m; row++) {
        int run = 0;
        for (int column = 0; column <= WALL_ROWS; column++) {
            struct vec2 at = {((float)column + 0.5F) * step_m, ((float)row + 0.5F) * step_m};
            if (at.x < ground->width_m && !ground_is_free(ground, at)) {
                run++;
            } else if (run) {
                plot_box(
                    plot,
                    (struct plot_box){(column - run) * step, TOP + row * step, run * step, step},
                    "wall");
                run = 0;
            }
        }
    }
}

static void draw_legend(const struct plot *plot, const struct heat_map *map, double y, float cell_m)
{
    struct cell texts[SHADE_COUNT];
    const char *labels[SHADE_COUNT] = {"0", "> 0"};
    for (size_t shade = 2; shade < SHADE_COUNT; shade++) {
        texts[shade] = cell_of_amount(dearest_cell(map) * least_share(shade));
        labels[shade] = texts[shade].text;
    }
    plot_legend(plot, (struct plot_box){0, y, (double)CHART_WIDTH / SHADE_COUNT - 2, LEGEND_HEIGHT},
                labels);
    char note[96];
    snprintf(note, sizeof note, "least B/s to the clients in a square of %.3g m", (double)cell_m);
    plot_text(plot, 0, y + LEGEND_HEIGHT + 12, "note", note);
}

static void chart_heat_map(FILE *out, const struct study *study, const struct run *run,
                           const struct heat_map *map)
{
    const struct scene_plan *plan = study->world ? &study->world->scenes[map->plan_index] : NULL;
    struct vec2 size_m = run_scene_size_m(study, run, map->plan_index);
    float longer_m = fmaxf(size_m.x, size_m.y);
    struct plot_box scene = {0, TOP, CHART_WIDTH * size_m.x / longer_m,
                             CHART_WIDTH * size_m.y / longer_m};
    char title[128], note[160];
    snprintf(title, sizeof title, "%s%s%s", run_name(study, run), plan ? " in " : "",
             plan ? plan->name : "");
    snprintf(note, sizeof note, "%s B/s of payload in all, under %s",
             cell_of_amount(map->bytes_s).text, study->modes[study->mode_count - 1]->name);
    struct plot plot = {out, title, CHART_WIDTH,
                        .height = TOP + scene.height + 2.5 * LEGEND_HEIGHT};
    plot_open(&plot);
    plot_text(&plot, 0, TOP - 13, "note", note);
    draw_cells(&plot, map, scene);
    if (plan)
        draw_walls(&plot, &plan->ground);
    draw_legend(&plot, map, TOP + scene.height + 8, longer_m / HEAT_MAP_SIDE);
    plot_close(&plot);
}

void chart_heat_maps(FILE *out, const struct study *study, const struct run *run)
{
    const struct heat_map *maps = run->outcomes[study->mode_count - 1].heat_maps;
    for (size_t i = 0; i < MAX_HEAT_MAPS && maps[i].bytes_s > 0; i++)
        chart_heat_map(out, study, run, &maps[i]);
}
