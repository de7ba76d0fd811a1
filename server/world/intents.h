/* What a player asks for, or an order asks for it. */
#pragma once

#include "entity.h"

/* Carries it out, or tells the sender why not. */
void intent_apply(struct entity *entity, const Sl__Intent *intent);

void intent_refuse(const struct entity *entity, verdict cause, Sl__Intent__ActionCase action,
                   uint32_t skill_id);
