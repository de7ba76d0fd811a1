#include <playback/scene_trace.h>

#include <stdlib.h>

#include <common/memory.h>
#include <formats/movement_writer.h>

struct scene_trace {
    struct movement_writer *file;
    const struct scene_plan *plan;    /* NULL for any */
    uint32_t scene_index, generation; /* a generation of 0 until a scene is chosen */
};

struct scene_trace *scene_trace_open(const char *path, const struct content *content,
                                     const char *scene_name, struct failure *failure)
{
    struct scene_trace trace = {.plan =
                                    scene_name ? content_find_scene(content, scene_name) : NULL};
    if (scene_name && !trace.plan) {
        failed(failure, "the recording has no scene \"%s\"; its first is \"%s\"", scene_name,
               content->scenes[0].name);
        return NULL;
    }
    trace.file = movement_writer_open(path, failure);
    return trace.file ? copy_bytes(&trace, sizeof trace) : NULL;
}

static bool has_player(const struct world *world, struct slot_list entities)
{
    for (size_t i = 0; i < entities.count; i++)
        if (world_entity(world, entities.slots[i])->player_id)
            return true;
    return false;
}

static void choose_scene(struct scene_trace *trace, const struct world *world)
{
    for (uint32_t index = 0; index < world_scene_limit(world) && !trace->generation; index++) {
        struct scene_view scene = world_scene(world, index);
        if (trace->plan ? scene.plan == trace->plan : has_player(world, scene.entities)) {
            trace->scene_index = index;
            trace->generation = scene.generation;
        }
    }
}

void scene_trace_add(struct scene_trace *trace, const struct world *world)
{
    choose_scene(trace, world);
    struct scene_view scene = world_scene(world, trace->scene_index);
    if (scene.generation != trace->generation)
        return;
    for (size_t i = 0; i < scene.entities.count; i++) {
        const struct entity_state *entity = world_entity(world, scene.entities.slots[i]);
        if (world_effect(world, entity->slot))
            continue;
        const struct view_radii *view = &entity->view;
        float radius_m = view->level_count ? view->radii_m[view->level_count - 1] : 0;
        movement_writer_add(trace->file,
                            (struct movement_row){world_tick(world), entity->id, entity->position,
                                                  radius_m, view->margin_m});
    }
}

bool scene_trace_close(struct scene_trace *trace, struct failure *failure)
{
    bool written = movement_writer_close(trace->file, failure);
    free(trace);
    return written;
}
