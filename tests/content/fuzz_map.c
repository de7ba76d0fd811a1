/* A map in JSON or TMX with its tilesets and templates, from raw bytes to a scene. */
#include "fuzzing.h"

#include <assert.h>

#include "loader.h"

enum {
    /* Small, so that a run is quick and the limits are met often. */
    MAX_CELLS = 1 << 16
};

/* Whatever path the map names, it gets the input's next file. */
static bool read_next_file(void *input, struct text_file *file, const char *path,
                           struct failure *failure)
{
    return take_file(input, path, file, failure);
}

static void add_row_named_rat(struct loader *loader, struct catalogue *catalogue)
{
    char text[] = "name\nrat";
    loader_read_table(loader, catalogue, &(struct text_file){"table.csv", text, strlen(text)});
}

static void check_scene(const struct scene_plan *scene)
{
    const struct ground *ground = &scene->ground;
    struct rng rng = rng_seeded(1, 0);
    assert(scene->spawn_count > 0);
    for (size_t i = 0; i < scene->spawn_count; i++) {
        struct area spawn = scene->spawns[i];
        assert(ground_is_free(ground, ground_pick_free(ground, spawn.lower, spawn.upper, &rng)));
    }
    for (size_t i = 0; i < scene->portal_count; i++)
        assert(ground_is_free(ground, scene->portals[i].arrival));
    assert(ground_is_free(ground, ground_nearest_free(ground, (struct vec2){1e9F, 1e9F})));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct text_file file;
    struct failure failure;
    struct input input = {bytes, size};
    if (!read_next_file(&input, &file, "yard.tmx", &failure))
        return 0;

    struct loader *loader = loader_start(nowhere());
    add_row_named_rat(loader, &loader->tables.monsters);
    add_row_named_rat(loader, &loader->tables.npcs);
    struct map_source source = {read_next_file, &input, .max_cells = MAX_CELLS};
    loader_add_lone_map(loader, file.name, map_parse(&file, source, &loader->problems));
    struct content *content = loader_finish(loader);
    if (content)
        check_scene(&content->scenes[0]);
    content_free(content);
    text_file_free(&file);
    return 0;
}
