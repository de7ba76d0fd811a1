/* The statements that pass time, and those that make an entity do something. */
#pragma once

#include "stage.h"

bool act_tick(struct stage *stage, const struct statement *statement);
bool act_repeat(struct stage *stage, const struct statement *statement);
bool act_clear(struct stage *stage, const struct statement *statement);

bool act_walk(struct stage *stage, const struct statement *statement);
bool act_head(struct stage *stage, const struct statement *statement);
bool act_stop(struct stage *stage, const struct statement *statement);
bool act_face(struct stage *stage, const struct statement *statement);
bool act_cast(struct stage *stage, const struct statement *statement);
bool act_say(struct stage *stage, const struct statement *statement);
bool act_whisper(struct stage *stage, const struct statement *statement);
bool act_call(struct stage *stage, const struct statement *statement);
bool act_ask(struct stage *stage, const struct statement *statement);
bool act_talk(struct stage *stage, const struct statement *statement);

bool act_found(struct stage *stage, const struct statement *statement);
bool act_invite(struct stage *stage, const struct statement *statement);
bool act_accept(struct stage *stage, const struct statement *statement);
bool act_leave(struct stage *stage, const struct statement *statement);
bool act_unfriend(struct stage *stage, const struct statement *statement);
