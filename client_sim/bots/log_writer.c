#include <bots/log_writer.h>

#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <formats/movement_writer.h>
#include <proto/point.h>

struct log_writer {
    struct movement_writer *file;
    char *scene_name;
    bool has_instance; /* of that scene, chosen by the first player seen in it */
    uint32_t instance, last_tick;
};

struct log_writer *log_writer_open(const char *path, const char *scene_name,
                                   struct failure *failure)
{
    struct movement_writer *file = movement_writer_open(path, failure);
    if (!file)
        return NULL;
    struct log_writer *writer = allocate_zeroed(1, sizeof *writer);
    writer->file = file;
    writer->scene_name = scene_name ? copy_text(scene_name) : NULL;
    return writer;
}

static bool is_player(const Sl__Truth__Entity *entity)
{
    return entity->kind == SL__ENTITY_KIND__KIND_PLAYER;
}

static void choose_scene(struct log_writer *writer, const Sl__Truth *truth)
{
    for (size_t i = 0; i < truth->n_entities && !writer->has_instance; i++) {
        const Sl__Truth__Entity *entity = truth->entities[i];
        if (is_player(entity) && !writer->scene_name)
            writer->scene_name = copy_text(entity->scene);
        if (is_player(entity) && strcmp(entity->scene, writer->scene_name) == 0) {
            writer->has_instance = true;
            writer->instance = entity->instance;
        }
    }
}

/* A server of the first release doesn't tell a player's radius. */
static float radius_of(const Sl__Truth__Entity *entity)
{
    if (!is_player(entity))
        return 0;
    return entity->view_m > 0 ? entity->view_m : -1;
}

void log_writer_add(struct log_writer *writer, const Sl__Truth *truth)
{
    choose_scene(writer, truth);
    if (truth->tick == writer->last_tick || !writer->scene_name)
        return;
    writer->last_tick = truth->tick;
    for (size_t i = 0; i < truth->n_entities; i++) {
        const Sl__Truth__Entity *entity = truth->entities[i];
        if (entity->instance == writer->instance && strcmp(entity->scene, writer->scene_name) == 0)
            movement_writer_add(writer->file,
                                (struct movement_row){truth->tick, entity->id,
                                                      vec2_of_point(entity->position),
                                                      radius_of(entity), entity->margin_m});
    }
}

bool log_writer_close(struct log_writer *writer, struct failure *failure)
{
    if (!writer)
        return true;
    bool written = movement_writer_close(writer->file, failure);
    free(writer->scene_name);
    free(writer);
    return written;
}
