#include <game/npcs.h>

#include <game/chat.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/statuses.h>

enum {
    NPC_HP = 100
};

static const float talk_range_m = 5;

void npc_patrol(struct entity *npc)
{
    struct npc *own = npc_of(npc);
    if (!own->post || own->post->route_count < 2)
        return;
    if (creature_is_rooted(npc)) {
        creature_think_after(npc, 1);
        return;
    }
    own->route_place = (own->route_place + 1) % own->post->route_count;
    movement_walk_to(npc, own->post->route[own->route_place]);
}

struct entity *npc_spawn(struct scene *scene, struct vec2 position, const char *name,
                         const struct npc_type *type)
{
    struct entity *npc =
        creature_create(scene, KIND_NPC, name ? name : type->name, sizeof(struct npc), NPC_HP);
    npc_of(npc)->type = type;
    creature_of(npc)->own_look = type->look;
    creature_of(npc)->base_speed_m_s = type->speed_m_s;
    entity_enter_scene(npc, position);
    event_raise(game_of(npc), EVENT_SPAWN, type->name, npc->state.id, 0);
    return npc;
}

void npc_take_post(struct scene *scene, const struct npc_post *post)
{
    struct entity *npc = npc_spawn(scene, post->route[0], NULL, post->type);
    npc_of(npc)->post = post;
    creature_think_after(npc, 1);
}

enum refusal npc_talk(const struct entity *asker, uint32_t npc_id)
{
    const struct entity *npc = creature_find_living(asker->scene, npc_id);
    if (!npc || npc->state.kind != KIND_NPC)
        return REFUSED_NO_SUCH_TARGET;
    if (entity_distance_m(asker, npc) > talk_range_m)
        return REFUSED_OUT_OF_RANGE;
    chat_whisper(npc, asker, npc_of(npc)->type->greeting);
    event_raise(game_of(npc), EVENT_TALK, npc_of(npc)->type->name, npc_id, asker->state.id);
    return ACCEPTED;
}
