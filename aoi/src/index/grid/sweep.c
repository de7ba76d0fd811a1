/* The scan for when many have changed. It goes through the watchers in the order of their rows,
 * and compares each with the stretch of every row that its view covers:
 *
 *       . . - - - . .        one watcher                . . . . . . .       within a layer that has
 *       . - - - - - .        and another layer          . . . W - - .       one sight, a pair is
 *       . - - W - - .                                   . - - - - - .       found from one end
 *       . - - - - - .                                   . . - - - . .       only
 *       . . - - - . . */
#include "index/grid/look.h"

/* A view that covers more rows or columns than this is mostly empty land, or has so much in it that
 * rows gain little. It looks at the blocks instead. */
#define MAX_ROWS 64
#define MAX_COLUMNS 32
#define ROWS_AT_ONCE 8

/* Threads take turns at so many probes, or cells of them. */
#define PROBES_IN_PIECE 64
#define CELLS_IN_PIECE 8

#define SIGHT_LOOKAHEAD 4

/* In cells: more than rounding can move a scaled coordinate or a root. */
#define ROUNDING 1e-3f

/* Where some probes are, as a box within one cell of the targets' layer. */
struct stance {
    uint32_t columns[GRID_AXES];
    float lower[GRID_AXES], upper[GRID_AXES]; /* from 0 to 1 */
};

/* A look's reach, in cells of the targets' layer. */
struct scaled_reach {
    float along[GRID_AXES];
    bool is_round, fits_rows;
};

struct stretches {
    uint32_t count;
    struct grid_range ranges[MAX_ROWS];
};

static struct scaled_reach scale_reach(const struct grid_look *look, const struct grid_cells *cells)
{
    float scale = (float)cells->cells_per_unit;
    struct scaled_reach reach = {{look->reach.x * scale + ROUNDING,
                                  look->reach.y * scale + ROUNDING,
                                  cells->is_flat ? 0 : look->reach.z * scale + ROUNDING},
                                 .is_round = look->comparison.sight->shape == AOI_CIRCLE};
    float layer_count = cells->is_flat ? 1 : 2 * reach.along[2] + 3;
    reach.fits_rows =
        2 * reach.along[0] <= MAX_COLUMNS && (2 * reach.along[1] + 3) * layer_count <= MAX_ROWS;
    return reach;
}

/* Columns, counted from the stance's own. */
struct steps {
    int32_t first, last;
};

static AOI_INLINE int32_t round_down(float steps)
{
    return (int32_t)(steps + MAX_ROWS) - MAX_ROWS;
}

/* Those within `reach` of the stance along an axis, less any beyond the layer's last cells. */
static AOI_INLINE struct steps steps_within(const struct grid_rows *rows,
                                            const struct stance *stance, uint32_t axis, float reach)
{
    int32_t lowest = (int32_t)rows->lowest[axis] - (int32_t)stance->columns[axis];
    int32_t highest = (int32_t)rows->highest[axis] - (int32_t)stance->columns[axis];
    int32_t first = round_down(stance->lower[axis] - reach);
    int32_t last = round_down(stance->upper[axis] + reach);
    return (struct steps){first > lowest ? first : lowest, last < highest ? last : highest};
}

/* From the stance to the column that is `step` away, along one axis. */
static AOI_INLINE float squared_gap(const struct stance *stance, uint32_t axis, int32_t step)
{
    float beyond = (float)step - stance->upper[axis], short_of = stance->lower[axis] - (float)step;
    float gap = aoi_max(aoi_max(beyond, short_of - 1), 0);
    return gap * gap;
}

/* The steps along x that a view covers in each of a few rows. */
struct chords {
    int32_t firsts[ROWS_AT_ONCE], lasts[ROWS_AT_ONCE];
};

/* It has no branches, so that compilers do several rows at once. Each chord lies within `xs`, and
 * holds at least one cell. */
static AOI_INLINE void find_chords(const struct stance *stance, float squared_reach,
                                   float roundness, struct steps xs, int32_t first_y,
                                   struct chords *chords)
{
    float least = (float)xs.first, most = (float)xs.last;
    for (int32_t i = 0; i < ROWS_AT_ONCE; i++) {
        float half = sqrtf(fabsf(squared_reach - roundness * squared_gap(stance, 1, first_y + i)));
        chords->firsts[i] = round_down(aoi_min(aoi_max(stance->lower[0] - half, least), most));
        chords->lasts[i] = round_down(aoi_min(aoi_max(stance->upper[0] + half, least), most));
    }
}

static AOI_INLINE struct grid_range *add_ranges(const struct grid_layer *targets,
                                                const struct stance *stance,
                                                const struct chords *chords, uint32_t count,
                                                int32_t first_y, int32_t z,
                                                struct grid_range *range)
{
    const struct grid_rows *rows = &targets->rows;
    uint32_t x = stance->columns[0], y = stance->columns[1] + (uint32_t)first_y;
    uint32_t layer = stance->columns[2] + (uint32_t)z;
    if (rows->is_compact) {
        uint32_t row =
            grid_box_index(rows, x - rows->lowest[0], y - rows->lowest[1], layer - rows->lowest[2]);
        for (uint32_t i = 0, width = rows->width; i < count; i++, row += width)
            *range++ = (struct grid_range){rows->starts[row + (uint32_t)chords->firsts[i]],
                                           rows->starts[row + (uint32_t)chords->lasts[i] + 1]};
        return range;
    }
    for (uint32_t i = 0; i < count; i++) {
        grid_key row = grid_key_of(&targets->cells, 0, y + i, layer);
        *range++ = grid_rows_between(rows, &targets->cells, row | (x + (uint32_t)chords->firsts[i]),
                                     row | (x + (uint32_t)chords->lasts[i]));
    }
    return range;
}

/* With `is_forwards`, only the stance's own row, which then comes first, and the rows after it. */
static AOI_INLINE void find_stretches(const struct grid_layer *targets, const struct stance *stance,
                                      const struct scaled_reach *reach, bool is_forwards,
                                      struct stretches *stretches)
{
    const struct grid_rows *rows = &targets->rows;
    struct steps xs = steps_within(rows, stance, 0, reach->along[0]);
    struct steps ys = steps_within(rows, stance, 1, reach->along[1]), zs = {0, 0};
    if (!targets->cells.is_flat)
        zs = steps_within(rows, stance, 2, reach->along[2]);
    float roundness = reach->is_round;
    struct grid_range *range = stretches->ranges;
    for (int32_t z = is_forwards ? 0 : zs.first; z <= zs.last && xs.first <= xs.last; z++) {
        float squared_reach = reach->along[0] * reach->along[0];
        if (z != 0)
            squared_reach -= roundness * squared_gap(stance, 2, z);
        for (int32_t y = is_forwards && z == 0 ? 0 : ys.first; y <= ys.last; y += ROWS_AT_ONCE) {
            struct chords chords;
            find_chords(stance, squared_reach, roundness, xs, y, &chords);
            int32_t count = ys.last - y < ROWS_AT_ONCE ? ys.last - y + 1 : ROWS_AT_ONCE;
            range = add_ranges(targets, stance, &chords, (uint32_t)count, y, z, range);
        }
    }
    stretches->count = (uint32_t)(range - stretches->ranges);
}

/* Writing too many is cheaper than a loop whose end would be mispredicted. */
static AOI_INLINE void write_windows(uint32_t *windows, uint32_t first)
{
    AOI_UNROLL
    for (uint32_t i = 0; i < GRID_WINDOWS_AT_ONCE; i++)
        windows[i] = first + i * GRID_LANES;
}

static AOI_INLINE uint32_t windows_in(struct grid_range range)
{
    return (range.end - range.first + GRID_LANES - 1) / GRID_LANES;
}

/* Gives how many windows are then listed. */
static AOI_NEVER_INLINE uint32_t list_long_range(struct grid_look *look, uint32_t count,
                                                 struct grid_range range)
{
    for (uint32_t left = windows_in(range); left > 0;) {
        uint32_t more = left < GRID_WINDOWS_AT_ONCE ? left : GRID_WINDOWS_AT_ONCE;
        if (count + more > GRID_BATCH_WINDOWS) {
            look->window_count = count;
            aoi_grid_look_at_windows(look);
            count = 0;
        }
        write_windows(&look->windows[count], range.first);
        range.first += more * GRID_LANES;
        count += more;
        left -= more;
    }
    return count;
}

/* A range's last window may run on into other cells. What it finds there is true all the same. */
static AOI_INLINE void look_along(struct grid_look *look, const struct stretches *stretches)
{
    uint32_t count = 0;
    const struct grid_range *end = stretches->ranges + stretches->count;
    for (const struct grid_range *range = stretches->ranges; range < end; range++) {
        uint32_t more = windows_in(*range);
        if (AOI_UNLIKELY(more > GRID_WINDOWS_AT_ONCE || count + more > GRID_BATCH_WINDOWS)) {
            count = list_long_range(look, count, *range);
            continue;
        }
        write_windows(&look->windows[count], range->first);
        count += more;
    }
    look->window_count = count;
    if (count > 0)
        aoi_grid_look_at_windows(look);
}

static AOI_INLINE struct stance stance_at(const struct grid_cells *cells, struct aoi_vec position)
{
    const float coordinates[GRID_AXES] = {position.x, position.y, position.z};
    struct stance stance = {0};
    AOI_UNROLL
    for (uint32_t axis = 0; axis < GRID_AXES; axis++) {
        if (axis == 2 && cells->is_flat)
            break;
        double scaled = grid_scaled(cells, coordinates[axis]);
        stance.columns[axis] = (uint32_t)scaled;
        stance.lower[axis] = stance.upper[axis] = (float)(scaled - stance.columns[axis]);
    }
    return stance;
}

/* With a NULL sight, each probe looks with its own. */
static void look_one_by_one(const struct grid_scan *scan, const struct grid_layer *probes,
                            const struct aoi_sight *sight, const struct grid_layer *targets)
{
    const struct grid_entities *entities = &probes->rows.entities;
    uint32_t count = probes->cells.entity_count;
    struct grid_look look;
    struct scaled_reach reach = {0};
    grid_look_begin(&look, scan, entities, &targets->rows.entities);
    for (uint32_t piece = scan->share * PROBES_IN_PIECE; piece < count;
         piece += scan->share_count * PROBES_IN_PIECE) {
        for (uint32_t probe = piece; probe < piece + PROBES_IN_PIECE && probe < count; probe++) {
            if (!sight && probe + SIGHT_LOOKAHEAD < count)
                AOI_PREFETCH(&scan->space->entities[entities->slots[probe + SIGHT_LOOKAHEAD]]);
            uint32_t slot = entities->slots[probe];
            const struct aoi_sight *own = sight ? sight : aoi_sight_of(scan->space, slot);
            if (own != look.comparison.sight) {
                aoi_grid_look_with(&look, own);
                reach = scale_reach(&look, &targets->cells);
            }
            if (!reach.fits_rows) {
                aoi_grid_look_alone(scan, slot, own, targets);
                continue;
            }
            struct stance stance =
                stance_at(&targets->cells, grid_position(entities, &entities->now, probe));
            struct stretches stretches;
            find_stretches(targets, &stance, &reach, false, &stretches);
            look.comparison.first_probe = probe;
            look_along(&look, &stretches);
        }
    }
}

/* The cell's entities look together, eight at a time, at all that comes after them. */
static void look_forwards_from(struct grid_look *look, const struct grid_layer *layer, grid_key key,
                               const struct scaled_reach *reach)
{
    struct stance stance = {.upper = {1, 1, 1}};
    AOI_UNROLL
    for (uint32_t axis = 0; axis < GRID_AXES; axis++)
        stance.columns[axis] = grid_key_column(&layer->cells, key, axis);
    struct stretches stretches;
    find_stretches(layer, &stance, reach, true, &stretches);

    struct grid_range own = layer->rows.ranges[grid_find(&layer->cells, key)];
    for (uint32_t first = own.first; first < own.end; first += GRID_LANES) {
        look->comparison.first_probe = stretches.ranges[0].first = first;
        look->comparison.probe_count = own.end - first < GRID_LANES ? own.end - first : GRID_LANES;
        look->is_mutual = true;
        look_along(look, &stretches);
    }
}

static void look_forwards(const struct grid_scan *scan, const struct grid_layer *layer,
                          const struct aoi_sight *sight)
{
    struct grid_look look;
    grid_look_begin(&look, scan, &layer->rows.entities, &layer->rows.entities);
    aoi_grid_look_with(&look, sight);
    struct scaled_reach reach = scale_reach(&look, &layer->cells);
    if (!reach.fits_rows) {
        look_one_by_one(scan, layer, sight, layer);
        return;
    }
    uint32_t count = layer->cells.cell_count;
    for (uint32_t piece = scan->share * CELLS_IN_PIECE; piece < count;
         piece += scan->share_count * CELLS_IN_PIECE)
        for (uint32_t cell = piece; cell < piece + CELLS_IN_PIECE && cell < count; cell++)
            look_forwards_from(&look, layer, layer->rows.keys[cell], &reach);
}

void aoi_grid_sweep(const struct grid_scan *scan, const struct grid_layer *watchers)
{
    const struct aoi_sight *sight =
        watchers->is_mixed ? NULL : &scan->space->views.sights[watchers->sight].sight;
    for (uint32_t left = scan->layers->occupied; left;) {
        const struct grid_layer *targets = &scan->layers->all[grid_next_layer(&left)];
        if (sight && targets == watchers)
            look_forwards(scan, watchers, sight);
        else if (sight && targets->cells.entity_count < watchers->cells.entity_count)
            look_one_by_one(scan, targets, sight, watchers); /* the fewer do the looking */
        else
            look_one_by_one(scan, watchers, sight, targets);
    }
}
