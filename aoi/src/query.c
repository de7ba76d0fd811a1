/* Queries: the index searches a box around the area, and the exact test is made here. */
#include "world.h"

#define PI 3.14159265358979323846

/* Keeps a point on a sector's edge inside, whichever way the float of its angle was rounded. */
#define ANGLE_TOLERANCE_RAD 1e-6

enum area_shape {
    CIRCLE,
    SECTOR,
    BOX,
};

struct area {
    enum area_shape shape;
    struct aoi_vec centre, half_extents;
    float radius_squared;
    struct aoi_vec direction;
    double min_projection; /* on `direction`, of a unit vector that is inside */
};

struct query {
    struct aoi_visitor visitor;
    const struct aoi_space *space;
    const struct area *area;
    uint32_t categories;
    struct aoi_hit *items;
    size_t capacity, count;
};

static double dot(struct aoi_vec a, struct aoi_vec b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static inline bool area_holds(const struct area *area, struct aoi_vec position)
{
    struct aoi_vec offset = aoi_vec_subtract(position, area->centre);
    if (area->shape == BOX)
        return aoi_within_extents(offset, area->half_extents);
    bool is_near = aoi_length_squared(offset) <= area->radius_squared;
    if (area->shape == CIRCLE)
        return is_near;
    return is_near &&
           dot(offset, area->direction) >= area->min_projection * sqrt(dot(offset, offset));
}

static void take_hits(struct aoi_visitor *visitor)
{
    struct query *query = (struct query *)visitor;
    const struct aoi_space *space = query->space;
    size_t count = query->count;
    /* A miss is written too, to where nobody looks, which is cheaper than a branch. */
    struct aoi_hit unwanted;
    for (uint32_t i = 0; i < visitor->count; i++) {
        uint32_t slot = visitor->slots[i];
        const struct aoi_entity *entity = &space->entities[slot];
        bool is_hit = area_holds(query->area, entity->position) &
                      ((entity->categories & query->categories) != 0);
        bool is_kept = is_hit & (count < query->capacity);
        struct aoi_hit *hit = is_kept ? &query->items[count] : &unwanted;
        *hit = (struct aoi_hit){aoi_handle_from(entity, slot), entity->user};
        count += is_hit;
    }
    query->count = count;
}

static enum aoi_status find(const struct aoi_world *world, const struct area *area,
                            uint32_t categories, struct aoi_hit *items, size_t capacity,
                            size_t *count)
{
    if (!count || (!items && capacity > 0) || !aoi_vec_is_finite(area->centre) ||
        !aoi_is_extent(area->half_extents))
        return AOI_BAD_ARGUMENT;

    struct query query; /* no initialiser, which would clear the whole batch */
    query.space = &world->space;
    query.area = area;
    query.categories = categories;
    query.items = items;
    query.capacity = capacity;
    query.count = 0;
    struct aoi_box box = aoi_box_around(
        area->centre, aoi_flatten(aoi_vec_pad(area->half_extents), world->space.dimensions));
    aoi_search(world->index, &box, &query.visitor, take_hits);
    *count = query.count;
    return AOI_OK;
}

static struct area circle(const struct aoi_world *world, struct aoi_vec centre, float radius)
{
    return (struct area){.shape = CIRCLE,
                         .centre = aoi_flatten(centre, world->space.dimensions),
                         .half_extents = aoi_vec_all(radius),
                         .radius_squared = aoi_radius_squared(radius)};
}

enum aoi_status aoi_query_circle(const struct aoi_world *world, struct aoi_vec centre, float radius,
                                 uint32_t categories, struct aoi_hit *items, size_t capacity,
                                 size_t *count)
{
    struct area area = circle(world, centre, radius);
    return find(world, &area, categories, items, capacity, count);
}

enum aoi_status aoi_query_sector(const struct aoi_world *world, struct aoi_vec apex,
                                 struct aoi_vec direction, float radius, float half_angle_rad,
                                 uint32_t categories, struct aoi_hit *items, size_t capacity,
                                 size_t *count)
{
    direction = aoi_flatten(direction, world->space.dimensions);
    double length = sqrt(dot(direction, direction));
    if (!isfinite(length) || length == 0 || !(half_angle_rad >= 0 && half_angle_rad <= (float)PI))
        return AOI_BAD_ARGUMENT;

    struct area area = circle(world, apex, radius);
    double widest_rad = half_angle_rad + ANGLE_TOLERANCE_RAD;
    if (widest_rad < PI) {
        area.shape = SECTOR;
        area.direction = direction;
        area.min_projection = length * cos(widest_rad);
    }
    return find(world, &area, categories, items, capacity, count);
}

enum aoi_status aoi_query_box(const struct aoi_world *world, struct aoi_vec centre,
                              struct aoi_vec half_extents, uint32_t categories,
                              struct aoi_hit *items, size_t capacity, size_t *count)
{
    struct area area = {.shape = BOX,
                        .centre = aoi_flatten(centre, world->space.dimensions),
                        .half_extents = aoi_flatten(half_extents, world->space.dimensions)};
    return find(world, &area, categories, items, capacity, count);
}
