/* NPCs stand or patrol, and answer those who talk to them. */
#pragma once

#include "entity.h"

struct npc {
    const struct npc_type *type;
    const struct npc_post *post; /* NULL for one that an order spawned */
    size_t route_place;
};

/* With a NULL name it has its type's. */
struct entity *npc_spawn(struct scene *scene, struct vec2 position, const char *name,
                         const struct npc_type *type);
void npcs_populate(struct scene *scene);

verdict npc_talk(const struct entity *asker, uint32_t npc_id);
