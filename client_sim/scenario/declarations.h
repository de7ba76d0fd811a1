/* What statements mean for the lines after them: the names they define, and the blocks they open.
 * Each takes the scenario's latest statement. */
#pragma once

#include "form.h"

void declare_view(struct parser *parser, const struct statement *statement);
void declare_skill(struct parser *parser, const struct statement *statement);
void declare_status(struct parser *parser, const struct statement *statement);
void declare_property(struct parser *parser, const struct statement *statement);
void declare_world(struct parser *parser, const struct statement *statement);
void declare_script(struct parser *parser, const struct statement *statement);
void declare_reload(struct parser *parser, const struct statement *statement);
void declare_request(struct parser *parser, const struct statement *statement);
void declare_counters(struct parser *parser, const struct statement *statement);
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

/* For a new, empty scene that has the name of one in the data folder. */
void warn_if_scene_is_real(struct parser *parser, const struct statement *statement,
                           const struct value *name);

/* Reports the statement that takes the scenario past MAX_SCENARIO_STEPS. */
void count_steps(struct parser *parser, const struct statement *statement, double steps);
