#include "sight.h"

struct aoi_view aoi_circle_view(float radius, float margin)
{
    return (struct aoi_view){
        .shape = AOI_CIRCLE, .level_count = 1, .radii = {radius}, .margin = margin};
}

struct aoi_view aoi_box_view(struct aoi_vec half_extents, float margin)
{
    return (struct aoi_view){
        .shape = AOI_BOX, .level_count = 1, .half_extents = {half_extents}, .margin = margin};
}

static struct aoi_vec extent_of_level(const struct aoi_view *view, uint32_t level)
{
    return view->shape == AOI_CIRCLE ? aoi_vec_all(view->radii[level]) : view->half_extents[level];
}

bool aoi_view_equals(const struct aoi_view *valid, const struct aoi_view *other)
{
    bool is_equal = valid->shape == other->shape && valid->level_count == other->level_count &&
                    valid->margin == other->margin;
    for (uint32_t i = 0; is_equal && i < valid->level_count; i++) {
        const struct aoi_vec *a = &valid->half_extents[i], *b = &other->half_extents[i];
        is_equal = valid->shape == AOI_CIRCLE ? valid->radii[i] == other->radii[i]
                                              : a->x == b->x && a->y == b->y && a->z == b->z;
    }
    return is_equal;
}

static struct aoi_border border_at(uint32_t shape, struct aoi_vec extent)
{
    if (shape == AOI_CIRCLE)
        return (struct aoi_border){.radius_squared = aoi_radius_squared(extent.x)};
    return (struct aoi_border){.half_extents = extent};
}

static uint8_t kind_of(const struct aoi_view *view)
{
    if (view->shape == AOI_CIRCLE)
        return AOI_CIRCLES;
    return view->level_count == 1 ? AOI_ONE_BOX : AOI_NESTED_BOXES;
}

static void make_tables(struct aoi_sight *sight)
{
    for (uint32_t rings = 1; rings < 1u << sight->level_count; rings++)
        sight->level_of_rings[rings] = (uint8_t)(aoi_lowest_bit(rings) + 1);
    for (uint32_t old_level = 0; old_level <= AOI_MAX_LEVELS; old_level++) {
        sight->limits[old_level][AOI_MAX_LEVELS] = -1; /* the quad's spare lane */
        for (uint32_t ring = 0; ring < AOI_MAX_LEVELS; ring++)
            sight->limits[old_level][ring] =
                ring < sight->level_count ? aoi_border_for(sight, ring, old_level)->radius_squared
                                          : -1;
    }
}

static void find_halfways(const struct aoi_view *view, struct aoi_sight *sight)
{
    /* Beyond this, squares overflow and the borders are not where the radii say. */
    const float largest_radius = 1e18f;
    sight->halfway_clearance = sight->reach.x < largest_radius ? FLT_MAX : 0;
    for (uint32_t i = 0; i + 1 < AOI_MAX_LEVELS; i++) {
        sight->halfway_squared[i] = -1;
        if (i + 1 >= view->level_count)
            continue;
        float half_gap = (view->radii[i + 1] - view->radii[i] - view->margin) / 2;
        sight->halfway_squared[i] = aoi_radius_squared(view->radii[i + 1] - half_gap);
        sight->halfway_clearance = aoi_min(sight->halfway_clearance, half_gap);
    }
}

bool aoi_sight_from_view(const struct aoi_view *view, uint32_t dimensions, struct aoi_sight *sight)
{
    if (view->shape > AOI_BOX || view->level_count < 1 || view->level_count > AOI_MAX_LEVELS ||
        !aoi_is_length(view->margin))
        return false;

    *sight = (struct aoi_sight){.shape = (uint8_t)view->shape,
                                .level_count = (uint8_t)view->level_count,
                                .has_margin = view->margin > 0,
                                .kind = kind_of(view)};
    struct aoi_vec margin = aoi_flatten(aoi_vec_all(view->margin), dimensions);
    struct aoi_vec inner = {0}, outer = {0};
    for (uint32_t i = 0; i < view->level_count; i++) {
        struct aoi_vec extent = aoi_flatten(extent_of_level(view, i), dimensions);
        if (!aoi_is_extent(aoi_vec_subtract(extent, inner)))
            return false;
        inner = extent;
        outer = aoi_vec_min(aoi_vec_add(extent, margin), aoi_vec_all(FLT_MAX));
        sight->borders[i][AOI_ENTER] = border_at(view->shape, inner);
        sight->borders[i][AOI_LEAVE] = border_at(view->shape, outer);
    }
    make_tables(sight);
    sight->reach = aoi_flatten(aoi_vec_pad(outer), dimensions);
    if (view->shape == AOI_CIRCLE)
        find_halfways(view, sight);
    return true;
}
