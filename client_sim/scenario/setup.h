/* The statements that put entities on the stage, change them and take them off it. */
#pragma once

#include "stage.h"

bool set_up_view(struct stage *stage, const struct statement *statement);
bool set_up_player(struct stage *stage, const struct statement *statement);
bool set_up_monster(struct stage *stage, const struct statement *statement);
bool set_up_npc(struct stage *stage, const struct statement *statement);

bool act_set(struct stage *stage, const struct statement *statement);
bool act_teleport(struct stage *stage, const struct statement *statement);
bool act_remove(struct stage *stage, const struct statement *statement);
bool act_quit(struct stage *stage, const struct statement *statement);
bool act_join(struct stage *stage, const struct statement *statement);
bool act_stall(struct stage *stage, const struct statement *statement);
bool act_resume(struct stage *stage, const struct statement *statement);

/* False, with the failure set, for a player that has quit or been dropped. */
bool player_can_act(struct player *player);

/* Of the two values from `index` on. */
Sl__Point wire_point(const struct statement *statement, size_t index);
