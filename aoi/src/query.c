/* Queries: the index searches a box around the area, and the exact test is made here. */
#include "world.h"

#define PI 3.14159265358979323846

/* Keeps a point on a sector's edge inside, whichever way the float of its angle was rounded. */
#define ANGLE_TOLERANCE_RAD 1e-6

#define MAX_BEAM_PIECES 16

/* Two floats can be farther apart than a float can say. */
struct wide_vec {
    double x, y, z;
};

struct beam {
    struct wide_vec axis; /* from its start to its end */
    double length_squared, half_width;
    /* The piece that is being searched, in dot products with the axis. */
    double piece_start, piece_end;
};

/* Each shape fills in only what its test reads: an initialiser would clear the whole batch. */
struct query {
    struct aoi_visitor visitor;
    const struct aoi_space *space;
    uint32_t categories;
    struct aoi_hit *items;
    size_t capacity, count;

    struct aoi_circle circle; /* a box or a beam uses its centre */
    struct aoi_vec half_extents;
    struct aoi_vec direction;
    double min_projection; /* on `direction`, of a unit vector that is inside */
    struct beam beam;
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

static struct wide_vec wide_offset(struct aoi_vec from, struct aoi_vec to)
{
    return (struct wide_vec){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double wide_dot(struct wide_vec a, struct wide_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* It takes no root and doesn't divide, so a point on an edge isn't rounded off it. */
static AOI_INLINE bool in_beam_piece(const struct query *query, uint32_t slot)
{
    const struct beam *beam = &query->beam;
    struct wide_vec a = beam->axis;
    struct wide_vec b = wide_offset(query->circle.centre, aoi_position_of(query->space, slot));
    struct wide_vec cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    double along = wide_dot(a, b);
    return along >= beam->piece_start && along < beam->piece_end &&
           wide_dot(cross, cross) <= beam->half_width * beam->half_width * beam->length_squared;
}

static AOI_INLINE void take_hits(struct aoi_visitor *visitor, area_test *is_inside)
{
    struct query *query = (struct query *)visitor;
    const struct aoi_label *labels = query->space->labels;
    const uint32_t *categories = query->space->categories, wanted = query->categories;
    struct aoi_hit *items = query->items;
    size_t count = query->count, capacity = query->capacity;
    for (size_t i = 0, end = visitor->count; i < end; i++) {
        uint32_t slot = visitor->slots[i];
        bool is_wanted = categories[slot] & wanted;
        /* A miss is written too, for the next to overwrite: that is cheaper than a branch. */
        if (count < capacity)
            items[count] = (struct aoi_hit){labels[slot].handle, labels[slot].user};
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

static void take_in_beam_piece(struct aoi_visitor *visitor)
{
    take_hits(visitor, in_beam_piece);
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

/* The box around a long diagonal beam is nearly all outside it, so it is searched in pieces. */
static uint32_t beam_piece_count(const struct beam *beam, const struct aoi_space *space)
{
    double x = fabs(beam->axis.x), y = fabs(beam->axis.y), z = fabs(beam->axis.z);
    double sideways = x + y + z - fmax(x, fmax(y, z));
    double piece_size = fmax(2 * beam->half_width, aoi_typical_reach(space));
    return sideways < piece_size * (MAX_BEAM_PIECES - 1) ? 1 + (uint32_t)(sideways / piece_size)
                                                         : MAX_BEAM_PIECES;
}

static float nearest_float(double value)
{
    return (float)fmin(fmax(value, -FLT_MAX), FLT_MAX);
}

/* The point that is `share` of the way along, moved by `shift` on every axis. */
static struct aoi_vec beam_point(const struct query *query, double share, double shift)
{
    struct aoi_vec from = query->circle.centre;
    struct wide_vec axis = query->beam.axis;
    return aoi_flatten((struct aoi_vec){nearest_float(from.x + axis.x * share + shift),
                                        nearest_float(from.y + axis.y * share + shift),
                                        nearest_float(from.z + axis.z * share + shift)},
                       query->space->dimensions);
}

static void search_beam_piece(const struct aoi_index *index, struct query *query, double start,
                              double end)
{
    const double rounding = 1e-9;
    struct beam *beam = &query->beam;
    double reach = beam->half_width + (beam->half_width + sqrt(beam->length_squared)) * rounding;
    struct aoi_box box = {
        aoi_vec_min(beam_point(query, start, -reach), beam_point(query, end, -reach)),
        aoi_vec_max(beam_point(query, start, reach), beam_point(query, end, reach))};
    /* A point between two pieces belongs to the later one, and the very end to the last. */
    beam->piece_start = beam->length_squared * start;
    beam->piece_end =
        end < 1 ? beam->length_squared * end : nextafter(beam->length_squared, INFINITY);
    aoi_search(index, &box, &query->visitor, take_in_beam_piece);
}

enum aoi_status aoi_query_segment(const struct aoi_world *world, struct aoi_vec from,
                                  struct aoi_vec to, float width, uint32_t categories,
                                  struct aoi_hit *items, size_t capacity, size_t *count)
{
    struct query query;
    struct aoi_box unused;
    to = aoi_flatten(to, world->space.dimensions);
    if (!count || !aoi_vec_is_finite(to) ||
        !begin(&query, world, from, aoi_vec_all(width), categories, items, capacity, &unused))
        return AOI_BAD_ARGUMENT;

    struct wide_vec axis = wide_offset(query.circle.centre, to);
    query.beam = (struct beam){
        .axis = axis, .length_squared = wide_dot(axis, axis), .half_width = width / 2.0};
    if (query.beam.length_squared == 0)
        return aoi_query_circle(world, from, width / 2, categories, items, capacity, count);

    uint32_t piece_count = beam_piece_count(&query.beam, &world->space);
    for (uint32_t i = 0; i < piece_count; i++)
        search_beam_piece(world->index, &query, (double)i / piece_count, (i + 1.0) / piece_count);
    *count = query.count;
    return AOI_OK;
}
