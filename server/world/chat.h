/* Speech, in every scope. */
#pragma once

#include "entity.h"

verdict chat_say(const struct entity *speaker, const Sl__SayIntent *intent);
void chat_whisper(const struct entity *speaker, const struct entity *listener, const char *text);
