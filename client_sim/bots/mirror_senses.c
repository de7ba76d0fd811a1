#include "mirror_senses.h"

struct viewpoint {
    struct client *client;
    uint32_t tick;
};

static struct sighting sighting_of(struct mirrored_entity entity)
{
    return (struct sighting){entity.id, entity.kind, entity.position,
                             entity.level == 1 && entity.hp > 0};
}

static struct sighting entity_at(void *context, size_t position)
{
    const struct viewpoint *view = context;
    return sighting_of(mirror_entity_at(client_mirror(view->client), position, view->tick));
}

static bool find(void *context, uint32_t id, struct sighting *found)
{
    const struct viewpoint *view = context;
    struct mirrored_entity entity;
    if (!mirror_find(client_mirror(view->client), id, view->tick, &entity))
        return false;
    *found = sighting_of(entity);
    return true;
}

static void send_intent(void *context, const Sl__Intent *intent)
{
    const struct viewpoint *view = context;
    client_send_intent(view->client, intent);
}

void think_from_mirror(struct mind *mind, const struct behaviour *behaviour, struct client *client,
                       uint32_t tick)
{
    const struct mirror *mirror = client_mirror(client);
    struct mirrored_scene scene = mirror_scene(mirror);
    struct senses senses = {.scene_size_m = {scene.width_m, scene.height_m},
                            .welcome = mirror_welcome(mirror),
                            .entity_count = mirror_entity_count(mirror),
                            .context = &(struct viewpoint){client, tick},
                            .entity_at = entity_at,
                            .find = find,
                            .send = send_intent};
    if (find(senses.context, scene.own_id, &senses.self))
        mind_think(mind, behaviour, &senses);
}
