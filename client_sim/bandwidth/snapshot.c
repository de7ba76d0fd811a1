#include "snapshot.h"

#include <common/array.h>

void snapshot_start(struct snapshot *snapshot, uint32_t tick)
{
    snapshot->tick = tick;
    arrclear(snapshot->entities);
    arrclear(snapshot->scenes);
}

void snapshot_add_scene(struct snapshot *snapshot, uint32_t plan_index)
{
    arrput(snapshot->scenes,
           ((struct snapshot_scene){plan_index, (uint32_t)arrlenu(snapshot->entities), 0}));
}

void snapshot_add(struct snapshot *snapshot, struct sighting entity)
{
    while (arrlenu(snapshot->place_of_id) <= entity.id)
        arrput(snapshot->place_of_id, (struct id_place){0});
    snapshot->place_of_id[entity.id] = (struct id_place){(uint32_t)arrlenu(snapshot->entities),
                                                         (uint32_t)arrlenu(snapshot->scenes) - 1};
    arrput(snapshot->entities, entity);
    arrlast(snapshot->scenes).count++;
}

void snapshot_free(struct snapshot *snapshot)
{
    arrfree(snapshot->entities);
    arrfree(snapshot->scenes);
    arrfree(snapshot->place_of_id);
}

const struct snapshot_scene *snapshot_scene_of(const struct snapshot *snapshot, uint32_t id)
{
    if (id >= arrlenu(snapshot->place_of_id))
        return NULL;
    struct id_place place = snapshot->place_of_id[id];
    bool is_here =
        place.entity < arrlenu(snapshot->entities) && snapshot->entities[place.entity].id == id;
    return is_here ? &snapshot->scenes[place.scene] : NULL;
}

const struct sighting *snapshot_find(const struct snapshot *snapshot,
                                     const struct snapshot_scene *scene, uint32_t id)
{
    return scene && snapshot_scene_of(snapshot, id) == scene
               ? &snapshot->entities[snapshot->place_of_id[id].entity]
               : NULL;
}
