#include "index/grid/look.h"

#include <assert.h>
#include <string.h>

/* Crossings are read 64 at a time. In such a word, each probe's bits for the targets after it: */
#define LATER_LANES UINT64_C(0x0080C0E0F0F8FCFE)
#define WORD_BYTES 8
#define WORD_BITS 64

static enum grid_test quickest_test(const struct aoi_sight *sight, float slack)
{
    const float rounding = 1e-5f;
    if (sight->shape == AOI_BOX)
        return GRID_EACH_BOX;
    if (sight->level_count == 1 && !sight->has_margin)
        return GRID_ONE_CIRCLE;
    return aoi_pad(slack) + rounding * sight->reach.x < sight->halfway_clearance
               ? GRID_NEAREST_CIRCLE
               : GRID_EACH_CIRCLE;
}

/* One that has just left a view is out of it by the slack at most. */
void aoi_grid_look_with(struct grid_look *look, const struct aoi_sight *sight)
{
    float slack = look->scan->slack;
    look->comparison.sight = sight;
    look->comparison.test = quickest_test(sight, slack);
    look->reach = aoi_vec_pad(aoi_vec_add(sight->reach, aoi_vec_all(slack)));
}

/* The first byte is the lowest, on any processor. */
static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word = 0;
#ifdef AOI_IS_LITTLE_ENDIAN
    memcpy(&word, bytes, sizeof word);
#else
    for (uint32_t i = 0; i < WORD_BYTES; i++)
        word |= (uint64_t)bytes[i] << GRID_LANES * i;
#endif
    return word;
}

/* The words of crossings that aren't 0, and then one that is. */
struct crossed_words {
    uint32_t count;
    uint64_t words[GRID_BATCH_WINDOWS + 1];
    uint32_t first_bytes[GRID_BATCH_WINDOWS + 1];
};

static AOI_INLINE void add_pairs(const struct grid_look *look, const struct crossed_words *crossed,
                                 uint32_t shift)
{
    const struct grid_comparison *comparison = &look->comparison;
    struct aoi_pairs *pairs = look->scan->pairs;
    if (!aoi_pairs_make_room(pairs, (size_t)crossed->count * WORD_BITS))
        return;
    assert(pairs->keys);
    const uint32_t *probe_slots =
        &comparison->probes->slots[comparison->first_probe >> comparison->probes->shift];
    const uint32_t *target_slots = comparison->targets->slots;
    uint32_t target_shift = comparison->targets->shift;
    uint64_t *key = pairs->keys + pairs->count, left = 0;
    /* One loop over all the bits has one end to mispredict, where one for each word has many. */
    for (uint32_t begun = 0; (left != 0) | (begun < crossed->count); left &= left - 1) {
        uint64_t next = crossed->words[begun] & (0 - (uint64_t)(left == 0));
        begun += left == 0;
        left |= next;
        uint32_t bit = aoi_lowest_bit(left);
        uint32_t byte = crossed->first_bytes[begun - 1] + bit / GRID_LANES;
        uint32_t target = (look->windows[byte >> shift] >> target_shift) + bit % GRID_LANES;
        *key++ = aoi_pair_key(probe_slots[byte & ((1u << shift) - 1)], target_slots[target]);
    }
    pairs->count = (size_t)(key - pairs->keys);
}

static AOI_INLINE void look_at_windows(struct grid_look *look, uint32_t shift)
{
    uint8_t crossings[(GRID_BATCH_WINDOWS + 1) * WORD_BYTES];
    uint32_t byte_count = look->window_count << shift;
    /* Bytes that the kernel leaves: those of missing probes, or those after the last window's. */
    uint64_t kept =
        shift ? UINT64_MAX >> GRID_LANES * (WORD_BYTES - look->comparison.probe_count) : UINT64_MAX;
    memset(crossings + byte_count, 0, WORD_BYTES);
    look->scan->kernel->find_crossings(&look->comparison, look->windows, look->window_count,
                                       crossings);

    struct crossed_words crossed; /* no initialiser, which would clear it all */
    uint32_t count = 0;
    uint64_t mask = look->is_mutual ? kept & (shift ? LATER_LANES : ~UINT64_C(1)) : kept;
    for (uint32_t byte = 0; byte < byte_count; byte += WORD_BYTES, mask = kept) {
        uint64_t word = crossed.words[count] = word_at(&crossings[byte]) & mask;
        crossed.first_bytes[count] = byte;
        count += word != 0;
    }
    crossed.words[count] = 0;
    crossed.count = count;
    if (count > 0)
        add_pairs(look, &crossed, shift);
}

void aoi_grid_look_at_windows(struct grid_look *look)
{
    if (grid_result_shift(&look->comparison) == 0)
        look_at_windows(look, 0);
    else
        look_at_windows(look, 3);
    look->window_count = 0;
    look->is_mutual = false;
}

/* ---- Looking at blocks ---- */

#define PLANE_FLOATS (2 * GRID_LANES)

static struct grid_coordinates coordinates_of(struct grid_points points)
{
    const float *floats = (const float *)points.planes;
    return (struct grid_coordinates){floats, floats + GRID_LANES, points.heights};
}

struct block_look {
    struct grid_look look;
    const struct grid_cells *cells;
};

static void look_at_chains(void *context, uint32_t *blocks, uint32_t count)
{
    struct block_look *self = context;
    const struct grid_cells *cells = self->cells;
    struct grid_look *look = &self->look;
    for (uint32_t i = 0; i < count;) {
        uint32_t window_count = 0;
        for (; i < count && window_count < GRID_BATCH_WINDOWS; i++) {
            size_t block = grid_follow(cells->blocks, cells->now.planes, blocks, i, &count);
            AOI_PREFETCH(&cells->now.planes[block]);
            AOI_PREFETCH(&cells->before.planes[block]);
            look->windows[window_count++] = (uint32_t)block * PLANE_FLOATS;
        }
        look->window_count = window_count;
        aoi_grid_look_at_windows(look);
    }
}

struct arrival {
    struct aoi_visitor visitor;
    struct aoi_pairs *pairs;
    uint32_t slot;
};

static void pair_with_arrival(struct aoi_visitor *visitor)
{
    const struct arrival *arrival = (const struct arrival *)visitor;
    if (!aoi_pairs_make_room(arrival->pairs, visitor->count))
        return;
    uint64_t *keys = arrival->pairs->keys;
    size_t count = arrival->pairs->count;
    for (uint32_t i = 0; i < visitor->count; i++) {
        keys[count] = aoi_pair_key(arrival->slot, visitor->slots[i]);
        count += visitor->slots[i] != arrival->slot;
    }
    arrival->pairs->count = count;
}

/* All in a newcomer's view have crossed into it, so a plain search finds them sooner. */
static void look_on_arrival(const struct grid_scan *scan, uint32_t slot,
                            const struct aoi_sight *sight, const struct grid_cells *cells)
{
    struct arrival arrival; /* no initialiser, which would clear the whole batch */
    arrival.visitor.take = pair_with_arrival;
    arrival.visitor.count = 0;
    arrival.pairs = scan->pairs;
    arrival.slot = slot;

    struct aoi_circle circle = {aoi_position_of(scan->space, slot),
                                sight->borders[sight->level_count - 1][AOI_ENTER].radius_squared};
    struct aoi_box box = aoi_box_around(circle.centre, sight->reach);
    struct grid_search search = {cells, &box, sight->shape == AOI_CIRCLE ? &circle : NULL,
                                 &arrival.visitor};
    scan->kernel->search(&search);
    pair_with_arrival(&arrival.visitor);
}

void aoi_grid_look_alone(const struct grid_scan *scan, uint32_t slot, const struct aoi_sight *sight,
                         const struct grid_layer *targets)
{
    const struct grid_cells *cells = &targets->cells;
    struct grid_home home = scan->layers->homes[slot];
    struct aoi_vec before = grid_point(scan->layers->all[home.layer].cells.before, home.place);
    if (isnan(before.x)) {
        look_on_arrival(scan, slot, sight, cells);
        return;
    }
    struct aoi_vec now = aoi_position_of(scan->space, slot);
    struct grid_entities probe = {
        {&now.x, &now.y, &now.z}, {&before.x, &before.y, &before.z}, &slot, 0};
    struct grid_entities blocks = {coordinates_of(cells->now), coordinates_of(cells->before),
                                   cells->slots, 1};
    struct block_look self;
    self.cells = cells;
    grid_look_begin(&self.look, scan, &probe, &blocks);
    aoi_grid_look_with(&self.look, sight);
    struct aoi_box box = aoi_box_around(now, self.look.reach);
    grid_gather_box(cells, &box, look_at_chains, &self);
}
