#include "situations.h"

#include <float.h>

#include <common/memory.h>

float random_whole(struct rng *rng, int low, int high)
{
    return (float)(low + (int)rng_below(rng, (uint32_t)(high - low + 1)));
}

static struct aoi_vec anywhere_within(struct rng *rng, float reach, float height)
{
    float x = rng_between(rng, -reach, reach), y = rng_between(rng, -reach, reach);
    return (struct aoi_vec){x, y, rng_between(rng, -height, height)};
}

static struct aoi_vec whole_within(struct rng *rng, int reach, int height)
{
    float x = random_whole(rng, -reach, reach), y = random_whole(rng, -reach, reach);
    return (struct aoi_vec){x, y, random_whole(rng, -height, height)};
}

static struct aoi_vec on_a_field(struct rng *rng)
{
    return anywhere_within(rng, 60, 12);
}

static struct aoi_vec in_a_crowd(struct rng *rng)
{
    return anywhere_within(rng, 9, 3);
}

static struct aoi_vec on_a_lattice(struct rng *rng)
{
    return whole_within(rng, 32, 4);
}

static struct aoi_vec on_one_spot(struct rng *rng)
{
    (void)rng;
    return (struct aoi_vec){-16, 32, 0};
}

static struct aoi_vec on_a_field_or_parked(struct rng *rng)
{
    return rng_below(rng, 2) ? on_a_field(rng) : (struct aoi_vec){-1e5f, -1e5f, 0};
}

static struct aoi_vec along_x(struct rng *rng)
{
    return (struct aoi_vec){random_whole(rng, -150, 150), 8, 0};
}

static struct aoi_vec along_y(struct rng *rng)
{
    return (struct aoi_vec){0, rng_between(rng, -150, 150), 0};
}

/* Out to where a float's steps are wider than any view, and differences overflow. */
static struct aoi_vec in_far_towns(struct rng *rng)
{
    static const float towns[] = {0, -4096, 1e6f, -3e7f, 5e9f, 1e25f, FLT_MAX, -FLT_MAX};
    size_t town = rng_below(rng, COUNT_OF(towns));
    struct aoi_vec at = anywhere_within(rng, 20, 5);
    return (struct aoi_vec){at.x + towns[town], at.y + towns[town * 3 % COUNT_OF(towns)],
                            at.z + (town % 3 == 2 ? towns[town] : 0)};
}

static struct aoi_vec creep(struct rng *rng)
{
    return anywhere_within(rng, 0.25f, 0.25f);
}

static struct aoi_vec run(struct rng *rng)
{
    return anywhere_within(rng, 5, 2);
}

static struct aoi_vec whole_step(struct rng *rng)
{
    return whole_within(rng, 1, 1);
}

static struct aoi_vec stay(struct rng *rng)
{
    (void)rng;
    return (struct aoi_vec){0};
}

static struct aoi_vec step_along_x(struct rng *rng)
{
    return (struct aoi_vec){random_whole(rng, -2, 2), 0, 0};
}

static struct aoi_vec step_along_y(struct rng *rng)
{
    return (struct aoi_vec){0, rng_between(rng, -1, 1), 0};
}

const struct terrain terrains[TERRAIN_COUNT] = {
    {"creeping on a field", on_a_field, creep},
    {"running on a field", on_a_field, run},
    {"a crowd", in_a_crowd, creep},
    {"edges and cell borders", on_a_lattice, whole_step},
    {"all on one spot", on_one_spot, stay},
    {"spreading from one spot", on_one_spot, run},
    {"a line along x", along_x, step_along_x},
    {"a line along y", along_y, step_along_y},
    {"a field and a parked pool", on_a_field_or_parked, creep},
    {"far-off towns", in_far_towns, run},
};

struct aoi_view random_view(struct rng *rng)
{
    struct aoi_view view = {.shape = rng_below(rng, 2) ? AOI_CIRCLE : AOI_BOX};
    view.level_count = 1 + rng_below(rng, AOI_MAX_LEVELS);
    view.margin = rng_below(rng, 2) ? 0 : random_whole(rng, 1, 4);
    struct aoi_vec extent = {0};
    for (uint32_t i = 0; i < view.level_count; i++) {
        int most = 20 / (int)view.level_count;
        extent.x += random_whole(rng, 0, most);
        extent.y += random_whole(rng, 0, most);
        extent.z += random_whole(rng, 0, most);
        view.radii[i] = extent.x;
        view.half_extents[i] = extent;
    }
    return view;
}

static bool all_alike(struct rng *rng, size_t id, const struct aoi_view *usual,
                      struct aoi_view *view)
{
    (void)rng, (void)id;
    *view = *usual;
    return true;
}

static bool most_blind(struct rng *rng, size_t id, const struct aoi_view *usual,
                       struct aoi_view *view)
{
    return all_alike(rng, id, usual, view) && rng_below(rng, 5) == 0;
}

static bool one_giant(struct rng *rng, size_t id, const struct aoi_view *usual,
                      struct aoi_view *view)
{
    static const float radii[] = {90, 1e4f, 1e12f, FLT_MAX};
    *view = id == 0 ? aoi_circle_view(radii[rng_below(rng, COUNT_OF(radii))], 2) : *usual;
    return true;
}

static bool some_unlike(struct rng *rng, size_t id, const struct aoi_view *usual,
                        struct aoi_view *view)
{
    (void)id;
    *view = rng_below(rng, 7) == 0 ? random_view(rng) : *usual;
    return rng_below(rng, 10) != 0;
}

static bool all_unlike(struct rng *rng, size_t id, const struct aoi_view *usual,
                       struct aoi_view *view)
{
    (void)id, (void)usual;
    *view = random_view(rng);
    return rng_below(rng, 10) != 0;
}

/* Any number of them, in several of grid's layers. */
static bool many_giants(struct rng *rng, size_t id, const struct aoi_view *usual,
                        struct aoi_view *view)
{
    static const float radii[] = {70, 70, 90, 400, 3000};
    *view = id % 5 == 0 ? aoi_circle_view(radii[rng_below(rng, COUNT_OF(radii))], 2) : *usual;
    return id % 3 != 1;
}

const struct view_mix view_mixes[VIEW_MIX_COUNT] = {
    {"views all alike", all_alike},   {"most with no view", most_blind},
    {"one giant view", one_giant},    {"some unlike views", some_unlike},
    {"views all unlike", all_unlike}, {"many giant views", many_giants},
};
