#include <bots/log_writer.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <proto/point.h>

struct log_writer {
    FILE *file;
    char *path, *scene_name;
    char player_radius[32];
    uint32_t last_tick;
    bool has_rows;
};

struct log_writer *log_writer_open(const char *path, const char *scene_name, float view_radius_m,
                                   struct failure *failure)
{
    FILE *file = fopen(path, "we");
    if (!file) {
        failed(failure, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    fputs("tick,id,x,y,radius\n", file);
    struct log_writer *writer = allocate_zeroed(1, sizeof *writer);
    writer->file = file;
    writer->path = copy_text(path);
    writer->scene_name = scene_name ? copy_text(scene_name) : NULL;
    if (view_radius_m > 0)
        snprintf(writer->player_radius, sizeof writer->player_radius, "%g", (double)view_radius_m);
    return writer;
}

static bool is_player(const Sl__Truth__Entity *entity)
{
    return entity->kind == SL__ENTITY_KIND__KIND_PLAYER;
}

void log_writer_add(struct log_writer *writer, const Sl__Truth *truth)
{
    for (size_t i = 0; i < truth->n_entities && !writer->scene_name; i++)
        if (is_player(truth->entities[i]))
            writer->scene_name = copy_text(truth->entities[i]->scene);
    if (truth->tick == writer->last_tick || !writer->scene_name)
        return;
    writer->last_tick = truth->tick;
    for (size_t i = 0; i < truth->n_entities; i++) {
        const Sl__Truth__Entity *entity = truth->entities[i];
        if (strcmp(entity->scene, writer->scene_name) != 0)
            continue;
        struct vec2 at = vec2_of_point(entity->position);
        fprintf(writer->file, "%u,%u,%.4f,%.4f,%s\n", truth->tick, entity->id, (double)at.x,
                (double)at.y, is_player(entity) ? writer->player_radius : "0");
        writer->has_rows = true;
    }
}

bool log_writer_close(struct log_writer *writer, struct failure *failure)
{
    if (!writer)
        return true;
    bool written = !ferror(writer->file);
    if (fclose(writer->file) != 0 || !written)
        written = failed(failure, "cannot write %s: %s", writer->path, strerror(errno));
    else if (!writer->has_rows)
        written = failed(failure, "%s is empty: nobody was in %s", writer->path,
                         writer->scene_name ? writer->scene_name : "any scene");
    free(writer->path);
    free(writer->scene_name);
    free(writer);
    return written;
}
