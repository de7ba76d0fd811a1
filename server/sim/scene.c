#include <sim/scene.h>

#include <sim/hiding.h>
#include <sim/lifecycle.h>

static enum aoi_status create_aoi(struct sim *sim, const struct scene_template *template,
                                  struct aoi_world **aoi)
{
    struct aoi_options options;
    aoi_options_init(&options);
    if (template->aoi_index)
        options.index = template->aoi_index;
    if (sim->options.aoi_threads && !template->is_single_threaded)
        options.thread_count = sim->options.aoi_threads;
    if (sim->options.allows_hiding) {
        options.filter = hiding_allows_sight;
        options.filter_context = sim;
    }
    options.upper = (struct aoi_vec){template->ground->width_m, template->ground->height_m, 0};
    return aoi_create(&options, aoi);
}

static uint32_t find_free_index(struct sim *sim, uint32_t index)
{
    while (index < arrlenu(sim->scenes) && sim->scenes[index])
        index++;
    while (index >= arrlenu(sim->scenes))
        arrput(sim->scenes, NULL);
    return index;
}

struct scene *scene_open(struct sim *sim, const struct scene_template *template,
                         uint32_t least_index, struct rng rng, size_t component_bytes,
                         struct failure *failure)
{
    struct aoi_world *aoi;
    enum aoi_status status = create_aoi(sim, template, &aoi);
    if (status != AOI_OK) {
        failed(failure, "%s", aoi_status_text(status));
        return NULL;
    }
    sim->last_generation = sim->last_generation % UINT32_MAX + 1;
    struct scene *scene = allocate_zeroed(1, sizeof *scene + component_bytes);
    *scene = (struct scene){
        .sim = sim,
        .handle = {find_free_index(sim, least_index), sim->last_generation},
        .template = template,
        .component = scene + 1,
        .aoi = aoi,
        .rng = rng,
        .paths = path_finder_create(template->nav, sim->options.has_first_come_paths),
    };
    sim->scenes[scene->handle.index] = scene;
    return scene;
}

void scene_close(struct scene *scene)
{
    scene->is_closed = true;
    while (arrlenu(scene->slots) > 0)
        entity_destroy(scene->sim->slots[arrlast(scene->slots)]);
    while (arrlenu(scene->absent) > 0)
        entity_destroy(arrlast(scene->absent));
}

struct scene *scene_find(const struct sim *sim, struct scene_handle handle)
{
    struct scene *scene = handle.index < arrlenu(sim->scenes) ? sim->scenes[handle.index] : NULL;
    bool is_it = scene && scene->handle.generation == handle.generation && !scene->is_closed;
    return is_it ? scene : NULL;
}

static void free_scene(struct scene *scene)
{
    scene->sim->scenes[scene->handle.index] = NULL;
    aoi_destroy(scene->aoi);
    path_finder_destroy(scene->paths);
    arrfree(scene->slots);
    arrfree(scene->changed_slots);
    arrfree(scene->absent);
    free(scene);
}

void scenes_forget_last_tick(struct sim *sim)
{
    for (size_t i = 0; i < arrlenu(sim->scenes); i++) {
        struct scene *scene = sim->scenes[i];
        if (scene && scene->is_closed)
            free_scene(scene);
        else if (scene)
            arrclear(scene->changed_slots);
    }
}
