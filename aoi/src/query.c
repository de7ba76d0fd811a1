/* Queries: the index searches a box around the area, and the exact test is made here. */
#include "world.h"

#define PI 3.14159265358979323846

/* Keeps a point on a sector's edge inside, whichever way the float of its angle was rounded. */
#define ANGLE_TOLERANCE_RAD 1e-6

/* Each shape fills in only what its test reads: an initialiser would clear the whole batch. */
struct query {
    struct aoi_visitor visitor;
    const struct aoi_space *space;
    uint32_t categories;
    struct aoi_hit *items;
    size_t capacity, count;

    struct aoi_circle circle; /* a box uses its centre */
    struct aoi_vec half_extents;
    struct aoi_vec direction;
    double min_projection; /* on `direction`, of a unit vector that is inside */
};

typedef bool area_test(const struct query *query, uint32_t slot);

static double dot(struct aoi_vec a, struct aoi_vec b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static AOI_INLINE struct aoi_vec offset_of(const struct query *query, uint32_t slot)
{
    return aoi_vec_subtract(aoi_position_of(query->space, slot), query->circle.centre);
}

static AOI_INLINE bool anywhere(const struct query *query, uint32_t slot)
{
    (void)query, (void)slot;
    return true;
}

static AOI_INLINE bool in_box(const struct query *query, uint32_t slot)
{
    return aoi_within_extents(offset_of(query, slot), query->half_extents);
}

static AOI_INLINE bool in_circle(const struct query *query, uint32_t slot)
{
    return aoi_in_circle(&query->circle, aoi_position_of(query->space, slot));
}

static AOI_INLINE bool in_sector(const struct query *query, uint32_t slot)
{
    struct aoi_vec offset = offset_of(query, slot);
    return in_circle(query, slot) &&
           dot(offset, query->direction) >= query->min_projection * sqrt(dot(offset, offset));
}

static AOI_INLINE void take_hits(struct aoi_visitor *visitor, area_test *is_inside)
{
    struct query *query = (struct query *)visitor;
    const struct aoi_label *labels = query->space->labels;
    size_t count = query->count, capacity = query->capacity;
    for (uint32_t i = 0; i < visitor->count; i++) {
        uint32_t slot = visitor->slots[i];
        struct aoi_label label = labels[slot];
        bool is_wanted = label.categories & query->categories;
        /* A miss is written too, for the next to overwrite: that is cheaper than a branch. */
        if (count < capacity)
            query->items[count] =
                (struct aoi_hit){aoi_handle_from(label.generation, slot), label.user};
        count += is_wanted & is_inside(query, slot);
    }
    query->count = count;
}

static void take_all(struct aoi_visitor *visitor)
{
    take_hits(visitor, anywhere);
}

static void take_in_box(struct aoi_visitor *visitor)
{
    take_hits(visitor, in_box);
}

static void take_in_circle(struct aoi_visitor *visitor)
{
    take_hits(visitor, in_circle);
}

static void take_in_sector(struct aoi_visitor *visitor)
{
    take_hits(visitor, in_sector);
}

/* Gives the box to search, or false for a bad argument. */
static AOI_INLINE bool begin(struct query *query, const struct aoi_world *world,
                             struct aoi_vec centre, struct aoi_vec half_extents,
                             uint32_t categories, struct aoi_hit *items, size_t capacity,
                             struct aoi_box *box)
{
    query->space = &world->space;
    query->categories = categories;
    query->items = items;
    query->capacity = capacity;
    query->count = 0;
    centre = query->circle.centre = aoi_flatten(centre, world->space.dimensions);
    *box = aoi_box_around(centre, aoi_flatten(aoi_vec_pad(half_extents), world->space.dimensions));
    return (items || capacity == 0) && aoi_vec_is_finite(centre) && aoi_is_extent(half_extents);
}

enum aoi_status aoi_query_circle(const struct aoi_world *world, struct aoi_vec centre, float radius,
                                 uint32_t categories, struct aoi_hit *items, size_t capacity,
                                 size_t *count)
{
    struct query query;
    struct aoi_box box;
    if (!count ||
        !begin(&query, world, centre, aoi_vec_all(radius), categories, items, capacity, &box))
        return AOI_BAD_ARGUMENT;

    const struct aoi_index *index = world->index;
    query.circle.radius_squared = aoi_radius_squared(radius);
    if (index->type->search_circle) {
        query.visitor.take = take_all;
        query.visitor.count = 0;
        index->type->search_circle(index, &box, &query.circle, &query.visitor);
        take_all(&query.visitor);
    } else {
        aoi_search(index, &box, &query.visitor, take_in_circle);
    }
    *count = query.count;
    return AOI_OK;
}

enum aoi_status aoi_query_sector(const struct aoi_world *world, struct aoi_vec apex,
                                 struct aoi_vec direction, float radius, float half_angle_rad,
                                 uint32_t categories, struct aoi_hit *items, size_t capacity,
                                 size_t *count)
{
    struct query query;
    struct aoi_box box;
    query.direction = aoi_flatten(direction, world->space.dimensions);
    double length = sqrt(dot(query.direction, query.direction));
    if (!isfinite(length) || length == 0 || !(half_angle_rad >= 0 && half_angle_rad <= (float)PI) ||
        !count ||
        !begin(&query, world, apex, aoi_vec_all(radius), categories, items, capacity, &box))
        return AOI_BAD_ARGUMENT;

    double widest_rad = half_angle_rad + ANGLE_TOLERANCE_RAD;
    query.circle.radius_squared = aoi_radius_squared(radius);
    query.min_projection = length * cos(widest_rad);
    aoi_search(world->index, &box, &query.visitor,
               widest_rad < PI ? take_in_sector : take_in_circle);
    *count = query.count;
    return AOI_OK;
}

enum aoi_status aoi_query_box(const struct aoi_world *world, struct aoi_vec centre,
                              struct aoi_vec half_extents, uint32_t categories,
                              struct aoi_hit *items, size_t capacity, size_t *count)
{
    struct query query;
    struct aoi_box box;
    query.half_extents = aoi_flatten(half_extents, world->space.dimensions);
    if (!count ||
        !begin(&query, world, centre, query.half_extents, categories, items, capacity, &box))
        return AOI_BAD_ARGUMENT;

    aoi_search(world->index, &box, &query.visitor, take_in_box);
    *count = query.count;
    return AOI_OK;
}
