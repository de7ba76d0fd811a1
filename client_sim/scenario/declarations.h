/* What statements mean for the lines after them: the names they define, and the blocks they open.
 * Each takes the script's latest statement. */
#pragma once

#include "forms.h"

void declare_view(struct parser *parser, const struct statement *statement);
void declare_skill(struct parser *parser, const struct statement *statement);
void declare_scene(struct parser *parser, const struct statement *statement);
void declare_monster_type(struct parser *parser, const struct statement *statement);
void declare_npc_type(struct parser *parser, const struct statement *statement);
void declare_player(struct parser *parser, const struct statement *statement);
void declare_monster(struct parser *parser, const struct statement *statement);
void declare_npc(struct parser *parser, const struct statement *statement);
void declare_removal(struct parser *parser, const struct statement *statement);
void declare_ticks(struct parser *parser, const struct statement *statement);
void declare_repeat(struct parser *parser, const struct statement *statement);
void declare_end(struct parser *parser, const struct statement *statement);

/* Reports the statement that takes the script past MAX_SCRIPT_STEPS. */
void count_steps(struct parser *parser, const struct statement *statement, double steps);
