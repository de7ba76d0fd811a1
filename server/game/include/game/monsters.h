/* Monsters' minds. One thinks only when its timer says so: every tick in a fight, at the ends of
 * its walks and rests while someone sees it, and otherwise never. */
#pragma once

#include <game/types.h>

/* Of a type from the content. With a NULL name it has its type's. */
struct entity *monster_spawn_wild(struct scene *scene, struct vec2 home, const char *name,
                                  const struct monster_type *type);

/* One made for a test, with at most one skill. The type is copied. With no aggro it never fights
 * back. */
struct entity *monster_spawn_custom(struct scene *scene, struct vec2 home, const char *name,
                                    const struct monster_type *type);
void monster_release(struct entity *monster);

/* On free ground of the scene that it is in. */
void monster_make_home(struct entity *monster, struct vec2 home);

/* Before anyone thinks: some of the players draw the monsters around them. */
void monsters_notice_players(struct game *game);

void monster_think(struct entity *monster);
