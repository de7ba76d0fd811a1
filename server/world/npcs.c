#include "npcs.h"

#include "chat.h"
#include "movement.h"

static const float talk_range_m = 5;

static void patrol(struct entity *entity)
{
    struct npc *npc = entity->npc;
    if (!npc->post || npc->post->route_count < 2)
        return;
    npc->route_place = (npc->route_place + 1) % npc->post->route_count;
    movement_walk_to(entity, npc->post->route[npc->route_place]);
}

struct entity *npc_spawn(struct scene *scene, struct vec2 position, const char *name,
                         const struct npc_type *type)
{
    struct entity *entity =
        entity_create(scene, SL__ENTITY_KIND__KIND_NPC, name ? name : type->name, patrol);
    entity->npc = allocate_zeroed(1, sizeof *entity->npc);
    entity->npc->type = type;
    entity->own_look = type->look;
    entity->pace_m_s = type->speed_m_s;
    entity_enter_scene(entity, scene, position);
    return entity;
}

void npcs_populate(struct scene *scene)
{
    for (size_t i = 0; i < scene->plan->npc_count; i++) {
        const struct npc_post *post = &scene->plan->npcs[i];
        struct entity *entity = npc_spawn(scene, post->route[0], NULL, post->type);
        entity->npc->post = post;
        entity_think_at(entity, scene->world->tick + 1);
    }
}

verdict npc_talk(const struct entity *asker, uint32_t npc_id)
{
    const struct entity *entity = entity_find_living(asker->scene, npc_id);
    if (!entity || !entity->npc)
        return REFUSED(NO_SUCH_TARGET);
    if (entity_distance_m(asker, entity) > talk_range_m)
        return REFUSED(OUT_OF_RANGE);
    chat_whisper(entity, asker, entity->npc->type->greeting);
    return ACCEPTED;
}
