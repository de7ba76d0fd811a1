#include "index/grid/rows.h"

#include <string.h>

#include "sort.h"

/* Blocks lie all over memory, so each cell's first is fetched this many cells ahead. */
#define CELL_LOOKAHEAD 6

#define MOST_BOX_CELLS_PER_CELL 8

/* Lists the cells' keys, and finds the columns that they span. */
static void list_cells(struct grid_rows *rows, const struct grid_cells *cells)
{
    grid_key *keys = rows->sorting_room;
    for (uint32_t block = 1, count = 0; count < cells->cell_count; block++) {
        keys[count] = cells->blocks[block].key;
        count += keys[count] != GRID_NO_KEY;
    }
    for (uint32_t axis = 0; axis < GRID_AXES; axis++) {
        uint32_t lowest = UINT32_MAX, highest = 0;
        for (uint32_t i = 0; i < cells->cell_count; i++) {
            uint32_t column = grid_key_column(cells, keys[i], axis);
            lowest = column < lowest ? column : lowest;
            highest = column > highest ? column : highest;
        }
        rows->lowest[axis] = lowest;
        rows->highest[axis] = highest;
    }
}

/* Counting from the lowest corner leaves few bits to sort by. */
static void sort_cells(struct grid_rows *rows, const struct grid_cells *cells)
{
    grid_key corner = grid_key_of(cells, rows->lowest[0], rows->lowest[1], rows->lowest[2]);
    grid_key *keys = rows->sorting_room, used_bits = 0;
    for (uint32_t i = 0; i < cells->cell_count; i++)
        used_bits |= keys[i] -= corner;
    keys = aoi_sort(keys, keys + cells->cell_count, cells->cell_count, used_bits);
    for (uint32_t i = 0; i < cells->cell_count; i++)
        keys[i] += corner;
    rows->keys = keys;
}

/* The arrays of x, y and z lie `stride` apart. All eight lanes are copied, and the next block
 * overwrites the unused ones. */
static AOI_INLINE void copy_points(float *x, size_t stride, struct grid_points points, size_t block)
{
    memcpy(x, points.planes[block].x, sizeof points.planes->x);
    memcpy(x + stride, points.planes[block].y, sizeof points.planes->y);
    if (points.heights)
        memcpy(x + 2 * stride, &points.heights[block * GRID_LANES], GRID_LANES * sizeof *x);
}

static AOI_INLINE void fetch_block(const struct grid_cells *cells, size_t block)
{
    AOI_PREFETCH(&cells->now.planes[block]);
    AOI_PREFETCH(&cells->before.planes[block]);
    AOI_PREFETCH(&cells->slots[block * GRID_LANES]);
}

static void copy_entities(struct grid_rows *rows, const struct grid_cells *cells, float *now,
                          float *before, size_t stride)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < cells->cell_count; i++) {
        if (i + CELL_LOOKAHEAD < cells->cell_count) {
            uint32_t soon = grid_find(cells, rows->keys[i + CELL_LOOKAHEAD]);
            fetch_block(cells, soon);
            fetch_block(cells, cells->blocks[soon].next);
        }
        uint32_t first_block = grid_find(cells, rows->keys[i]), first = count;
        for (size_t block = first_block; block; block = cells->blocks[block].next) {
            copy_points(now + count, stride, cells->now, block);
            copy_points(before + count, stride, cells->before, block);
            memcpy(&rows->slots[count], &cells->slots[block * GRID_LANES],
                   GRID_LANES * sizeof *rows->slots);
            count += cells->counts[block];
        }
        rows->ranges[first_block] = (struct grid_range){first, count};
    }
    for (size_t axis = 0; axis < (cells->is_flat ? 2u : 3u); axis++)
        for (size_t i = count; i < stride; i++)
            now[axis * stride + i] = before[axis * stride + i] = NAN;
}

static bool find_starts(struct grid_rows *rows, const struct grid_cells *cells)
{
    rows->width = rows->highest[0] - rows->lowest[0] + 1;
    rows->height = rows->highest[1] - rows->lowest[1] + 1;
    uint64_t box_count =
        (uint64_t)rows->width * rows->height * (rows->highest[2] - rows->lowest[2] + 1);
    rows->is_compact = box_count / MOST_BOX_CELLS_PER_CELL < cells->cell_count;
    if (!rows->is_compact)
        return true;
    if (!AOI_RESERVE(cells->allocator, rows->starts, (size_t)box_count + 1))
        return false;

    grid_key corner = grid_key_of(cells, rows->lowest[0], rows->lowest[1], rows->lowest[2]);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < cells->cell_count; i++) {
        grid_key key = rows->keys[i] - corner;
        uint32_t first = rows->ranges[grid_find(cells, rows->keys[i])].first;
        uint32_t index =
            grid_box_index(rows, grid_key_column(cells, key, 0), grid_key_column(cells, key, 1),
                           grid_key_column(cells, key, 2));
        while (filled <= index)
            rows->starts[filled++] = first;
    }
    while (filled <= box_count)
        rows->starts[filled++] = cells->entity_count;
    return true;
}

bool aoi_grid_rows_fill(struct grid_rows *rows, const struct grid_cells *cells)
{
    size_t stride = (size_t)cells->entity_count + GRID_LANES, axis_count = cells->is_flat ? 2 : 3;
    if (!AOI_RESERVE(cells->allocator, rows->coordinates, 2 * axis_count * stride) ||
        !AOI_RESERVE(cells->allocator, rows->slots, stride) ||
        !AOI_RESERVE(cells->allocator, rows->ranges, cells->block_count) ||
        !AOI_RESERVE(cells->allocator, rows->sorting_room, 2 * (size_t)cells->cell_count))
        return false;

    float *now = rows->coordinates, *before = now + axis_count * stride;
    list_cells(rows, cells);
    sort_cells(rows, cells);
    copy_entities(rows, cells, now, before, stride);
    rows->entities = (struct grid_entities){
        .now = {now, now + stride, cells->is_flat ? NULL : now + 2 * stride},
        .before = {before, before + stride, cells->is_flat ? NULL : before + 2 * stride},
        .slots = rows->slots};
    return find_starts(rows, cells);
}

void aoi_grid_rows_release(struct grid_rows *rows, const struct aoi_allocator *allocator)
{
    aoi_free(allocator, rows->coordinates);
    aoi_free(allocator, rows->slots);
    aoi_free(allocator, rows->ranges);
    aoi_free(allocator, rows->starts);
    aoi_free(allocator, rows->sorting_room);
    *rows = (struct grid_rows){0};
}
