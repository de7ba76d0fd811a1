#include <bots/portal_map.h>

#include <common/array.h>
#include <common/paths.h>
#include <content/content.h>

struct scene_portals *portal_map_create(const struct content *content)
{
    struct scene_portals *scenes = NULL;
    for (size_t i = 0; i < content->scene_count; i++) {
        const struct scene_plan *plan = &content->scenes[i];
        struct vec2 *centres = allocate_zeroed(plan->portal_count + 1, sizeof *centres);
        for (size_t j = 0; j < plan->portal_count; j++)
            centres[j] = vec2_scale(
                vec2_add(plan->portals[j].area.lower, plan->portals[j].area.upper), 0.5F);
        arrput(scenes, ((struct scene_portals){centres, plan->portal_count}));
    }
    return scenes;
}

struct scene_portals *portal_map_load(const char *data_folder)
{
    char *demo_world = shipped_folder_path("data");
    struct content *content = content_load(data_folder ? data_folder : demo_world, NULL, stderr);
    free(demo_world);
    struct scene_portals *scenes = content ? portal_map_create(content) : NULL;
    content_free(content);
    return scenes;
}

void portal_map_free(struct scene_portals *scenes)
{
    for (size_t i = 0; i < arrlenu(scenes); i++)
        free(scenes[i].centres);
    arrfree(scenes);
}
