/* NPCs stand or patrol, and answer those who talk to them. */
#pragma once

#include <game/types.h>

/* With a NULL name it has its type's. The type outlives it. */
struct entity *npc_spawn(struct scene *scene, struct vec2 position, const char *name,
                         const struct npc_type *type);
void npc_take_post(struct scene *scene, const struct npc_post *post);

void npc_patrol(struct entity *npc);

enum refusal npc_talk(const struct entity *asker, uint32_t npc_id);
