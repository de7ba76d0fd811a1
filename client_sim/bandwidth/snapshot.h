/* Where everyone truly is at the end of a tick. */
#pragma once

#include <bots/behaviour.h>

/* An open scene. Its entities stand together in the snapshot. */
struct snapshot_scene {
    uint32_t plan_index;
    uint32_t first, count;
};

/* Starts zeroed. The arrays are growable. */
struct snapshot {
    uint32_t tick;
    struct sighting *entities;
    struct snapshot_scene *scenes;
    struct id_place {
        uint32_t entity, scene;
    } * place_of_id; /* may be stale */
};

void snapshot_start(struct snapshot *snapshot, uint32_t tick);
void snapshot_add_scene(struct snapshot *snapshot, uint32_t plan_index);

/* To the scene that was added last. */
void snapshot_add(struct snapshot *snapshot, struct sighting entity);
void snapshot_free(struct snapshot *snapshot);

/* Each gives NULL for one who is not in the world, or not in that scene. */
const struct snapshot_scene *snapshot_scene_of(const struct snapshot *snapshot, uint32_t id);
const struct sighting *snapshot_find(const struct snapshot *snapshot,
                                     const struct snapshot_scene *scene, uint32_t id);
