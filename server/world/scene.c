#include "scene.h"

#include <stdio.h>

#include <nav/path_finder.h>

enum {
    FIRST_HIT_CAPACITY = 64
};

static const float half_turn_rad = 3.14159265F;

bool scene_open(struct scene *scene, const struct world_options *options, struct failure *failure)
{
    const struct ground *ground = &scene->plan->ground;
    struct aoi_options aoi_options;
    aoi_options_init(&aoi_options);
    const char *index = options->aoi_index ? options->aoi_index : scene->plan->aoi_index;
    if (index)
        aoi_options.index = index;
    if (options->aoi_threads)
        aoi_options.thread_count = options->aoi_threads;
    aoi_options.upper = (struct aoi_vec){ground->width_m, ground->height_m, 0};

    enum aoi_status status = aoi_create(&aoi_options, &scene->aoi);
    if (status != AOI_OK)
        return failed(failure, "scene %s cannot use the AOI index \"%s\": %s", scene->plan->name,
                      aoi_options.index, aoi_status_text(status));
    scene->rng = rng_seeded(options->seed, (uint64_t)(scene - scene->world->scenes));
    scene->nav = nav_map_create(ground, NULL, 0);
    scene->paths = path_finder_create(scene->nav, true);
    arrsetlen(scene->hits, FIRST_HIT_CAPACITY);
    return true;
}

void scene_close(struct scene *scene)
{
    if (scene->aoi)
        aoi_destroy(scene->aoi);
    if (scene->nav) {
        path_finder_destroy(scene->paths);
        nav_map_destroy(scene->nav);
    }
    arrfree(scene->slots);
    arrfree(scene->changed_slots);
    arrfree(scene->hits);
    arrfree(scene->found);
}

struct scene *scene_find(const struct world *world, const char *name)
{
    const struct scene_plan *plan = content_find_scene(world->content, name);
    return plan ? &world->scenes[plan - world->content->scenes] : NULL;
}

struct vec2 scene_pick_spawn(struct scene *scene)
{
    const struct scene_plan *plan = scene->plan;
    struct area area = plan->spawns[rng_below(&scene->rng, (uint32_t)plan->spawn_count)];
    return ground_pick_free(&plan->ground, area.lower, area.upper, &scene->rng);
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = (*(struct entity *const *)a)->state.id;
    uint32_t second = (*(struct entity *const *)b)->state.id;
    return (first > second) - (first < second);
}

/* True when the query must be asked again. */
static bool grow_for_hits(struct scene *scene, size_t count)
{
    if (count <= arrlenu(scene->hits))
        return false;
    arrsetlen(scene->hits, count * 2);
    return true;
}

static struct entity_list list_living(struct scene *scene, size_t hit_count)
{
    arrclear(scene->found);
    for (size_t i = 0; i < hit_count; i++) {
        struct entity *entity = scene->world->slots[scene->hits[i].user];
        if (entity_is_alive(entity))
            arrput(scene->found, entity);
    }
    struct entity_list list = {scene->found, arrlenu(scene->found)};
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_ids);
    return list;
}

struct entity_list scene_find_in_circle(struct scene *scene, struct vec2 centre, float radius_m,
                                        uint32_t categories)
{
    size_t count;
    do
        aoi_must(aoi_query_circle(scene->aoi, aoi_point(centre), radius_m, categories, scene->hits,
                                  arrlenu(scene->hits), &count));
    while (grow_for_hits(scene, count));
    return list_living(scene, count);
}

struct entity_list scene_find_in_sector(struct scene *scene, struct vec2 apex,
                                        struct vec2 direction, float radius_m, float angle_deg)
{
    float half_angle_rad = fminf(angle_deg / 360, 1) * half_turn_rad;
    size_t count;
    do
        aoi_must(aoi_query_sector(scene->aoi, aoi_point(apex), aoi_point(direction), radius_m,
                                  half_angle_rad, AOI_ALL_CATEGORIES, scene->hits,
                                  arrlenu(scene->hits), &count));
    while (grow_for_hits(scene, count));
    return list_living(scene, count);
}

bool scene_has_observer_of(const struct entity *entity)
{
    size_t count;
    aoi_must(aoi_observers(entity->scene->aoi, entity->state.aoi_handle, NULL, 0, &count));
    return count > 0;
}

void aoi_failed(enum aoi_status status)
{
    fprintf(stderr, "the AOI failed: %s\n", aoi_status_text(status));
    abort();
}
