/* Queries: the index searches a box around the area, and the exact test is made here. */
#include "world.h"

#define PI 3.14159265358979323846

/* Keeps a point on a sector's edge inside, whichever way the float of its angle was rounded. */
#define ANGLE_TOLERANCE_RAD 1e-6

struct area {
    struct aoi_vec centre, half_extents;
    float radius_squared;
    struct aoi_vec direction;
    double min_projection; /* on `direction`, of a unit vector that is inside */
};

struct query {
    struct aoi_visitor visitor;
    const struct aoi_entity *entities;
    struct area area;
    uint32_t categories;
    struct aoi_hit *items;
    size_t capacity, count;
};

typedef bool area_test(const struct area *area, struct aoi_vec offset);

static double dot(struct aoi_vec a, struct aoi_vec b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static AOI_INLINE bool in_box(const struct area *area, struct aoi_vec offset)
{
    return aoi_within_extents(offset, area->half_extents);
}

static AOI_INLINE bool in_circle(const struct area *area, struct aoi_vec offset)
{
    return aoi_length_squared(offset) <= area->radius_squared;
}

static AOI_INLINE bool in_sector(const struct area *area, struct aoi_vec offset)
{
    return in_circle(area, offset) &&
           dot(offset, area->direction) >= area->min_projection * sqrt(dot(offset, offset));
}

static AOI_INLINE void take_hits(struct aoi_visitor *visitor, area_test *is_inside)
{
    struct query *query = (struct query *)visitor;
    size_t count = query->count;
    for (uint32_t i = 0; i < visitor->count; i++) {
        uint32_t slot = visitor->slots[i];
        const struct aoi_entity *entity = &query->entities[slot];
        bool is_hit =
            is_inside(&query->area, aoi_vec_subtract(entity->position, query->area.centre));
        /* A miss is written too, for the next to overwrite: that is cheaper than a branch. */
        if (count < query->capacity)
            query->items[count] = (struct aoi_hit){aoi_handle_from(entity, slot), entity->user};
        count += is_hit & ((entity->categories & query->categories) != 0);
    }
    query->count = count;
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

static AOI_INLINE enum aoi_status find(const struct aoi_world *world, struct area area,
                                       void (*take)(struct aoi_visitor *), uint32_t categories,
                                       struct aoi_hit *items, size_t capacity, size_t *count)
{
    if (!count || (!items && capacity > 0) || !aoi_vec_is_finite(area.centre) ||
        !aoi_is_extent(area.half_extents))
        return AOI_BAD_ARGUMENT;

    struct query query; /* no initialiser, which would clear the whole batch */
    query.entities = world->space.entities;
    query.area = area;
    query.categories = categories;
    query.items = items;
    query.capacity = capacity;
    query.count = 0;
    struct aoi_box box = aoi_box_around(
        area.centre, aoi_flatten(aoi_vec_pad(area.half_extents), world->space.dimensions));
    aoi_search(world->index, &box, &query.visitor, take);
    *count = query.count;
    return AOI_OK;
}

static AOI_INLINE struct area circle(const struct aoi_world *world, struct aoi_vec centre,
                                     float radius)
{
    return (struct area){.centre = aoi_flatten(centre, world->space.dimensions),
                         .half_extents = aoi_vec_all(radius),
                         .radius_squared = aoi_radius_squared(radius)};
}

enum aoi_status aoi_query_circle(const struct aoi_world *world, struct aoi_vec centre, float radius,
                                 uint32_t categories, struct aoi_hit *items, size_t capacity,
                                 size_t *count)
{
    return find(world, circle(world, centre, radius), take_in_circle, categories, items, capacity,
                count);
}

enum aoi_status aoi_query_sector(const struct aoi_world *world, struct aoi_vec apex,
                                 struct aoi_vec direction, float radius, float half_angle_rad,
                                 uint32_t categories, struct aoi_hit *items, size_t capacity,
                                 size_t *count)
{
    struct area area = circle(world, apex, radius);
    area.direction = aoi_flatten(direction, world->space.dimensions);
    double length = sqrt(dot(area.direction, area.direction));
    if (!isfinite(length) || length == 0 || !(half_angle_rad >= 0 && half_angle_rad <= (float)PI))
        return AOI_BAD_ARGUMENT;

    double widest_rad = half_angle_rad + ANGLE_TOLERANCE_RAD;
    area.min_projection = length * cos(widest_rad);
    return find(world, area, widest_rad < PI ? take_in_sector : take_in_circle, categories, items,
                capacity, count);
}

enum aoi_status aoi_query_box(const struct aoi_world *world, struct aoi_vec centre,
                              struct aoi_vec half_extents, uint32_t categories,
                              struct aoi_hit *items, size_t capacity, size_t *count)
{
    struct area area = {.centre = aoi_flatten(centre, world->space.dimensions),
                        .half_extents = aoi_flatten(half_extents, world->space.dimensions)};
    return find(world, area, take_in_box, categories, items, capacity, count);
}
