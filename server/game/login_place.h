/* Where a player appears when it logs in. The world may have changed since it was saved. */
#pragma once

#include <game/player_record.h>
#include <game/types.h>

struct login_place {
    struct scene *scene;
    struct vec2 position;
};

struct login_place login_place_of(struct game *game, const struct player_record *record);
