#include <sim/queries.h>

#include "support.h"

static const float half_turn_rad = 3.14159265F;

/* True when the query must be asked again. */
static bool grow_for_hits(struct sim *sim, size_t count)
{
    if (count <= arrlenu(sim->hits))
        return false;
    arrsetlen(sim->hits, count * 2);
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = (*(struct entity *const *)a)->state.id;
    uint32_t second = (*(struct entity *const *)b)->state.id;
    return (first > second) - (first < second);
}

static struct entity_list sort_found(struct sim *sim)
{
    struct entity_list list = {sim->found, arrlenu(sim->found)};
    sim->totals.found += list.count;
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_ids);
    return list;
}

static struct entity_list list_hits(struct sim *sim, size_t count)
{
    arrclear(sim->found);
    for (size_t i = 0; i < count; i++)
        arrput(sim->found, sim->slots[sim->hits[i].user]);
    return sort_found(sim);
}

struct entity_list scene_find_in_circle(const struct scene *scene, struct vec2 centre,
                                        float radius_m, uint32_t categories)
{
    struct sim *sim = scene->sim;
    size_t count;
    do
        aoi_must(aoi_query_circle(scene->aoi, aoi_point(centre), radius_m, categories, sim->hits,
                                  arrlenu(sim->hits), &count));
    while (grow_for_hits(sim, count));
    return list_hits(sim, count);
}

struct entity_list scene_find_in_sector(const struct scene *scene, struct vec2 apex,
                                        struct vec2 direction, float radius_m, float angle_deg,
                                        uint32_t categories)
{
    struct sim *sim = scene->sim;
    float half_angle_rad = fminf(angle_deg / 360, 1) * half_turn_rad;
    size_t count;
    do
        aoi_must(aoi_query_sector(scene->aoi, aoi_point(apex), aoi_point(direction), radius_m,
                                  half_angle_rad, categories, sim->hits, arrlenu(sim->hits),
                                  &count));
    while (grow_for_hits(sim, count));
    return list_hits(sim, count);
}

struct entity_list scene_find_on_line(const struct scene *scene, struct vec2 from, struct vec2 to,
                                      float width_m, uint32_t categories)
{
    struct sim *sim = scene->sim;
    size_t count;
    do
        aoi_must(aoi_query_segment(scene->aoi, aoi_point(from), aoi_point(to), width_m, categories,
                                   sim->hits, arrlenu(sim->hits), &count));
    while (grow_for_hits(sim, count));
    return list_hits(sim, count);
}

typedef enum aoi_status (*neighbour_query)(const struct aoi_world *, aoi_handle,
                                           struct aoi_neighbour *, size_t, size_t *);

static struct entity_list list_neighbours(const struct entity *entity, neighbour_query query)
{
    struct sim *sim = sim_of(entity);
    size_t count;
    aoi_must(query(entity->scene->aoi, entity->state.aoi_handle, NULL, 0, &count));
    struct aoi_neighbour *neighbours = allocate_zeroed(count + 1, sizeof *neighbours);
    aoi_must(query(entity->scene->aoi, entity->state.aoi_handle, neighbours, count, &count));

    arrclear(sim->found);
    for (size_t i = 0; i < count; i++)
        if (!sim->slots[neighbours[i].user]->state.removed)
            arrput(sim->found, sim->slots[neighbours[i].user]);
    free(neighbours);
    return sort_found(sim);
}

struct entity_list entity_find_observers(const struct entity *entity)
{
    return list_neighbours(entity, aoi_observers);
}

struct entity_list entity_find_interests(const struct entity *entity)
{
    return list_neighbours(entity, aoi_interests);
}
