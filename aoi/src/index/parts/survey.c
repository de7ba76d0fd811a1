#include "index/parts/survey.h"

#define MAX_SAMPLES 128
#define SAMPLES_PER_STRAY 32 /* one in so many, at each end of an axis, may be a stray */
#define LEAST_SLOT_CAPACITY 16
#define REACH_HEADROOM 1.05f
#define LEAST_REACH 1e-12f
#define MOST_REACH 1e30f

static void insert_in_order(float *values, uint32_t count, float value)
{
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

/* The box around a sample of the entities, less the outermost. Slots are picked by hash, since any
 * fixed stride could fall in step with the order in which they were added. */
static struct aoi_box sample_bounds(const struct aoi_space *space)
{
    float xs[MAX_SAMPLES] = {0}, ys[MAX_SAMPLES] = {0}, zs[MAX_SAMPLES] = {0};
    uint32_t most_hash = UINT32_MAX / (space->alive_count / MAX_SAMPLES + 1), count = 0;
    for (uint32_t slot = 1; slot < space->slot_count && count < MAX_SAMPLES; slot++) {
        if (slot * 0x9e3779b1u > most_hash || !aoi_is_alive(space, slot))
            continue;
        struct aoi_vec position = aoi_position_of(space, slot);
        insert_in_order(xs, count, position.x);
        insert_in_order(ys, count, position.y);
        insert_in_order(zs, count++, position.z);
    }
    uint32_t low = count / SAMPLES_PER_STRAY, high = count ? count - 1 - low : 0;
    return (struct aoi_box){{xs[low], ys[low], zs[low]}, {xs[high], ys[high], zs[high]}};
}

/* Each side moves out by `share` of the box's size, and by `extra`. */
static struct aoi_box widen(struct aoi_box box, float share, float extra)
{
    struct aoi_vec by = {box.upper.x * share - box.lower.x * share + extra,
                         box.upper.y * share - box.lower.y * share + extra,
                         box.upper.z * share - box.lower.z * share + extra};
    return (struct aoi_box){aoi_box_around(box.lower, by).lower,
                            aoi_box_around(box.upper, by).upper};
}

static bool encloses(struct aoi_box outer, struct aoi_box inner)
{
    return aoi_box_holds(&outer, inner.lower) && aoi_box_holds(&outer, inner.upper);
}

static float watchers_reach(const struct aoi_surveyed *self)
{
    return self->layout->reach_of ? self->layout->reach_of(self->index.space) : 0;
}

/* Where nobody sees anything, only queries search, and cells that hold about one entity suit. */
static float reach_to_plan_for(const struct aoi_surveyed *self, struct aoi_box bounds)
{
    float reach = watchers_reach(self) * REACH_HEADROOM;
    if (reach < LEAST_REACH)
        reach = aoi_vec_largest(aoi_vec_subtract(bounds.upper, bounds.lower)) /
                sqrtf((float)self->index.space->alive_count + 1);
    return aoi_min(aoi_max(reach, LEAST_REACH), MOST_REACH);
}

static bool lay_out_around(struct aoi_surveyed *self, struct aoi_box bounds)
{
    const struct aoi_space *space = self->index.space;
    struct aoi_survey survey = {.reach = reach_to_plan_for(self, bounds),
                                .slot_capacity = self->survey.slot_capacity};
    survey.area = widen(bounds, 0.25f, survey.reach);
    if (survey.slot_capacity < space->slot_count)
        survey.slot_capacity = 2 * space->slot_count + LEAST_SLOT_CAPACITY;
    if (!self->layout->lay_out(&self->index, &survey))
        return false;

    self->survey = survey;
    self->watchers_reach = watchers_reach(self);
    for (uint32_t slot = 1; slot < space->slot_count; slot++)
        if (aoi_is_alive(space, slot))
            self->layout->file(&self->index, slot);
    return true;
}

bool aoi_surveyed_init(struct aoi_index *index, const struct aoi_layout *layout)
{
    struct aoi_surveyed *self = (struct aoi_surveyed *)index;
    self->layout = layout;
    return lay_out_around(self, sample_bounds(index->space));
}

bool aoi_surveyed_add(struct aoi_index *index, uint32_t slot)
{
    struct aoi_surveyed *self = (struct aoi_surveyed *)index;
    if (slot >= self->survey.slot_capacity && !lay_out_around(self, sample_bounds(index->space)))
        return false;
    self->layout->file(index, slot);
    return true;
}

bool aoi_surveyed_move(struct aoi_index *index, uint32_t slot, struct aoi_vec from)
{
    (void)from;
    ((struct aoi_surveyed *)index)->layout->file(index, slot);
    return true;
}

static bool reach_fits(const struct aoi_surveyed *self)
{
    float reach = watchers_reach(self);
    return reach <= self->watchers_reach * REACH_HEADROOM && reach >= self->watchers_reach * 0.75f;
}

bool aoi_surveyed_prepare(struct aoi_index *index)
{
    struct aoi_surveyed *self = (struct aoi_surveyed *)index;
    const struct aoi_space *space = index->space;

    /* A look costs a pass over the slots, so it waits for as many changes. */
    self->changes_since_look += space->changed_count;
    if (reach_fits(self) && self->changes_since_look <= space->slot_count / 2)
        return true;
    self->changes_since_look = 0;

    struct aoi_box bounds = sample_bounds(space);
    bool area_fits = encloses(self->survey.area, bounds) &&
                     encloses(widen(bounds, 1, 2 * self->survey.reach), self->survey.area);
    return (area_fits && reach_fits(self)) || lay_out_around(self, bounds);
}
