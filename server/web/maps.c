/* /maps/N.json: a scene's size, walls and portals, for drawing. */
#include <common/array.h>

#include "documents.h"

/* A map that would need more is drawn in coarser cells. */
enum {
    MAX_CELLS_A_SIDE = 4096,
    MAX_WALLS = 50000
};

/* In cells of `stride` ground cells a side. */
struct wall {
    uint32_t x, y, width, height;
};

/* Covers blocked ground with rectangles, a row at a time. */
struct tracing {
    const struct ground *ground;
    uint32_t stride, columns, rows;
    struct wall *walls;
    size_t *latest; /* for each column, 1 + the place of the last wall that began there */
};

static bool is_blocked(const struct tracing *tracing, uint32_t x, uint32_t y)
{
    const struct ground *ground = tracing->ground;
    return ground->blocked[((size_t)y * ground->columns + x) * tracing->stride];
}

/* A run that matches the wall just above it makes that wall taller. */
static void add_run(struct tracing *tracing, struct wall run)
{
    size_t latest = tracing->latest[run.x];
    struct wall *above = latest && tracing->walls ? &tracing->walls[latest - 1] : NULL;
    if (above && above->width == run.width && above->y + above->height == run.y) {
        above->height++;
        return;
    }
    arrput(tracing->walls, run);
    tracing->latest[run.x] = arrlenu(tracing->walls);
}

static void trace_row(struct tracing *tracing, uint32_t y)
{
    for (uint32_t x = 0; x < tracing->columns; x++) {
        uint32_t start = x;
        while (x < tracing->columns && is_blocked(tracing, x, y))
            x++;
        if (x > start)
            add_run(tracing, (struct wall){start, y, x - start, 1});
    }
}

/* False, with no walls to free, when that is too fine. */
static bool trace_walls(const struct ground *ground, uint32_t stride, struct wall **walls)
{
    struct tracing tracing = {.ground = ground,
                              .stride = stride,
                              .columns = (ground->columns + stride - 1) / stride,
                              .rows = (ground->rows + stride - 1) / stride};
    if (tracing.columns > MAX_CELLS_A_SIDE || tracing.rows > MAX_CELLS_A_SIDE)
        return false;
    tracing.latest = allocate_zeroed(tracing.columns, sizeof *tracing.latest);
    for (uint32_t y = 0; y < tracing.rows && arrlenu(tracing.walls) <= MAX_WALLS; y++)
        trace_row(&tracing, y);
    free(tracing.latest);

    bool fits = arrlenu(tracing.walls) <= MAX_WALLS;
    if (!fits)
        arrfree(tracing.walls);
    *walls = tracing.walls;
    return fits;
}

static json_t *walls_json(const struct ground *ground)
{
    struct wall *walls = NULL;
    uint32_t stride = 1;
    while (ground->blocked && !trace_walls(ground, stride, &walls))
        stride *= 2;

    json_t *rectangles = json_array();
    for (size_t i = 0; i < arrlenu(walls); i++)
        json_array_append_new(rectangles, json_pack("[iiii]", walls[i].x, walls[i].y,
                                                    walls[i].width, walls[i].height));
    arrfree(walls);
    return json_pack("{sfso}", "cell_m", (double)ground->cell_m * stride, "rectangles", rectangles);
}

static json_t *portals_json(const struct content *content, const struct scene_plan *scene)
{
    json_t *portals = json_array();
    for (size_t i = 0; i < scene->portal_count; i++) {
        const struct portal *portal = &scene->portals[i];
        struct vec2 corner = portal->area.lower, size = vec2_subtract(portal->area.upper, corner);
        json_array_append_new(
            portals, json_pack("{sssfsfsfsf}", "to", content->scenes[portal->to_scene].name, "x_m",
                               corner.x, "y_m", corner.y, "width_m", size.x, "height_m", size.y));
    }
    return portals;
}

void add_maps(struct document **documents, const struct content *content)
{
    for (size_t index = 0; index < content->scene_count; index++) {
        const struct scene_plan *scene = &content->scenes[index];
        json_t *map =
            json_pack("{sssfsfsoso}", "name", scene->name, "width_m", scene->ground.width_m,
                      "height_m", scene->ground.height_m, "walls", walls_json(&scene->ground),
                      "portals", portals_json(content, scene));
        char *text = json_dumps(map, JSON_COMPACT | JSON_REAL_PRECISION(9));
        json_decref(map);
        struct document document = {format_text("/maps/%zu.json", index), "application/json", text,
                                    strlen(text)};
        arrput(*documents, document);
    }
}
