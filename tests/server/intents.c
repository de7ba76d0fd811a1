#include "intents.h"

#include <proto/text.h>

void walk_toward(struct client *client, float degrees)
{
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_WALK_DEG;
    intent.walk_deg = degrees;
    client_send_intent(client, &intent);
}

void walk_to_point(struct client *client, struct vec2 goal)
{
    Sl__Point point = SL__POINT__INIT;
    point.x = goal.x;
    point.y = goal.y;
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_WALK_TO;
    intent.walk_to = &point;
    client_send_intent(client, &intent);
}

void say(struct client *client, Sl__Scope scope, const char *to_name, const char *text)
{
    Sl__SayIntent line = SL__SAY_INTENT__INIT;
    line.scope = scope;
    line.to_name = field_of_text(to_name);
    line.text = field_of_text(text);
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_SAY;
    intent.say = &line;
    client_send_intent(client, &intent);
}

void socialise(struct client *client, Sl__SocialIntent__Action action, Sl__Scope group,
               const char *name)
{
    Sl__SocialIntent social = SL__SOCIAL_INTENT__INIT;
    social.action = action;
    social.group = group;
    social.name = field_of_text(name);
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_SOCIAL;
    intent.social = &social;
    client_send_intent(client, &intent);
}
