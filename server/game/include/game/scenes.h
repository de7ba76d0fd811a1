/* Which scenes are open. A plan that is not instanced has one scene, for good. One that is has a
 * copy for each party that is in it, or was lately. */
#pragma once

#include <game/types.h>

enum {
    /* At the limit, the copy that has been empty longest closes early. If all are in use, a portal
     * or teleport is refused. A login is not, so there can be one more for each client. */
    MAX_INSTANCES = 4096
};

bool scenes_open(struct game *game, const char *aoi_index, struct failure *failure);
void scenes_populate(struct game *game);
void scenes_close_idle(struct game *game);
void scenes_close_instances(struct game *game);
void scenes_free_templates(struct game *game);

/* The plan's scene, or the copy where this player belongs, which opens if it must. NULL when there
 * is no room for that. */
struct scene *scene_for_player(const struct entity *player, const struct scene_plan *plan);

/* The same for one that is logging in, and so has no party. Never NULL. */
struct scene *scene_for_login(struct game *game, const struct scene_plan *plan, uint32_t player_id);

/* The same for one that comes from another node. Never NULL. */
struct scene *scene_for_arrival(struct game *game, const struct scene_plan *plan,
                                uint32_t player_id, uint32_t party_id);

/* The copy that it logged out in, or NULL once that has closed. */
struct scene *scene_left_by(const struct game *game, uint32_t player_id);

/* For anything but a player: the newest copy, or else a new one, which the next player gets. */
struct scene *scene_for_others(struct game *game, const struct scene_plan *plan);

/* Starts an empty copy's idle time again, so that it cannot close to make room in this tick. */
void scene_keep_open(struct scene *scene);

const struct prepared_plan *scene_prepared(const struct scene *scene);

/* Free ground in one of its spawn areas. */
struct vec2 scene_pick_spawn(struct scene *scene);

void scenes_note_arrival(struct entity *player);
void scenes_note_departure(const struct entity *player);
void scenes_note_logout(const struct entity *player);
