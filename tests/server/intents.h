/* What a test's player asks for, in one line each. */
#pragma once

#include <client/client.h>

void walk_toward(struct client *client, float degrees);
void walk_to_point(struct client *client, struct vec2 goal);

/* `to_name` is empty except for a whisper. */
void say(struct client *client, Sl__Scope scope, const char *to_name, const char *text);

void socialise(struct client *client, Sl__SocialIntent__Action action, Sl__Scope group,
               const char *name);
