#include "actions.h"

#include <common/array.h>
#include <proto/text.h>

#include "casts.h"
#include "facts.h"
#include "runner.h"
#include "setup.h"

/* The server never gives out this id. */
#define NOBODY_ID UINT32_MAX

/* ---- Time ---- */

bool act_tick(struct stage *stage, const struct statement *statement)
{
    size_t count = arrlenu(statement->values) ? (size_t)statement->values[0].number : 1;
    for (size_t i = 0; i < count; i++)
        if (!runner_tick(stage))
            return false;
    return true;
}

bool act_repeat(struct stage *stage, const struct statement *statement)
{
    for (size_t i = 0; i < (size_t)statement->values[0].number; i++)
        if (!runner_play(stage, statement + 1, statement->body_length))
            return false;
    return true;
}

bool act_clear(struct stage *stage, const struct statement *statement)
{
    (void)statement;
    for (size_t i = 0; i < arrlenu(stage->players); i++)
        inbox_clear(&stage->players[i]->inbox);
    return true;
}

/* ---- Intents ---- */

static Sl__Intent intent_to(Sl__Intent__ActionCase action)
{
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = action;
    return intent;
}

/* With a `target`, the server fills in its id. */
static bool order_intent(struct stage *stage, const char *name, Sl__Intent *intent,
                         const char *target)
{
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_INTENT;
    order.intent = intent;
    order.target = (char *)target;
    stage_order(stage, name, &order);
    return true;
}

static bool send_intent(struct stage *stage, const struct statement *statement, Sl__Intent *intent)
{
    const char *name = statement->values[0].text;
    struct player *player = stage_player(stage, name);
    if (!player)
        return order_intent(stage, name, intent, "");
    if (!player_can_act(player))
        return false;
    stage_note_waiting(stage);
    client_send_intent(player->client, intent);
    return lock_step_await(stage->driver, player->client, &stage->failure);
}

static bool is_newcomer(const struct stage *stage, const char *name)
{
    for (size_t i = 0; i < arrlenu(stage->newcomers); i++)
        if (strcmp(stage->newcomers[i], name) == 0)
            return true;
    return false;
}

/* `id` is the intent's field for the target. No client can know an id that the coming tick will
 * give out, so only then does a player's intent take the control channel. */
static bool send_aimed_intent(struct stage *stage, const struct statement *statement,
                              Sl__Intent *intent, uint32_t *id)
{
    const char *name = statement->values[0].text, *target_name = arrlast(statement->values).text;
    const json_t *actor = entities_find(stage->truth.entities, name, NULL);
    const json_t *target = entities_find(stage->truth.entities, target_name, actor);
    *id = target ? (uint32_t)fact_number(target, "id") : NOBODY_ID;
    if (is_newcomer(stage, target_name))
        return order_intent(stage, name, intent, target_name);
    return send_intent(stage, statement, intent);
}

bool act_walk(struct stage *stage, const struct statement *statement)
{
    Sl__Point goal = wire_point(statement, 1);
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_WALK_TO);
    intent.walk_to = &goal;
    return send_intent(stage, statement, &intent);
}

bool act_head(struct stage *stage, const struct statement *statement)
{
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_WALK_DEG);
    intent.walk_deg = (float)statement->values[1].number;
    return send_intent(stage, statement, &intent);
}

bool act_stop(struct stage *stage, const struct statement *statement)
{
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_STOP);
    intent.stop = &(Sl__Empty)SL__EMPTY__INIT;
    return send_intent(stage, statement, &intent);
}

bool act_face(struct stage *stage, const struct statement *statement)
{
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_FACE_DEG);
    intent.face_deg = (float)statement->values[1].number;
    return send_intent(stage, statement, &intent);
}

bool act_cast(struct stage *stage, const struct statement *statement)
{
    cast_log_add(stage, statement);
    Sl__CastIntent cast = SL__CAST_INTENT__INIT;
    cast.skill_id = (uint32_t)statement->values[1].number;
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_CAST);
    intent.cast = &cast;

    const struct value_type *aim_type = arrlast(statement->values).type;
    if (aim_type == &SUBJECT) {
        cast.aim_case = SL__CAST_INTENT__AIM_TARGET_ID;
        return send_aimed_intent(stage, statement, &intent, &cast.target_id);
    }
    Sl__Point aim;
    if (aim_type == &COORDINATE) {
        aim = wire_point(statement, 2);
        cast.aim_case = SL__CAST_INTENT__AIM_POINT;
        cast.point = &aim;
    }
    return send_intent(stage, statement, &intent);
}

bool act_ask(struct stage *stage, const struct statement *statement)
{
    const struct value *arguments = statement->values + 2;
    Sl__Value values[MAX_REQUEST_ARGUMENTS], *pointers[MAX_REQUEST_ARGUMENTS];
    Sl__RequestIntent request = SL__REQUEST_INTENT__INIT;
    request.name = field_of_text(statement->values[1].text);
    request.arguments = pointers;
    request.n_arguments = arrlenu(statement->values) - 2;
    for (size_t i = 0; i < request.n_arguments; i++) {
        values[i] = wire_value(&arguments[i]);
        pointers[i] = &values[i];
    }
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_REQUEST);
    intent.request = &request;
    return send_intent(stage, statement, &intent);
}

bool act_talk(struct stage *stage, const struct statement *statement)
{
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_TALK_TO_ID);
    return send_aimed_intent(stage, statement, &intent, &intent.talk_to_id);
}

static bool say(struct stage *stage, const struct statement *statement, Sl__Scope scope,
                const char *to_name)
{
    Sl__SayIntent speech = SL__SAY_INTENT__INIT;
    speech.scope = scope;
    speech.text = field_of_text(statement->values[2].text);
    speech.to_name = field_of_text(to_name);
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_SAY);
    intent.say = &speech;
    return send_intent(stage, statement, &intent);
}

bool act_say(struct stage *stage, const struct statement *statement)
{
    return say(stage, statement, (Sl__Scope)statement->values[1].number, "");
}

bool act_whisper(struct stage *stage, const struct statement *statement)
{
    return say(stage, statement, SL__SCOPE__SCOPE_WHISPER, statement->values[1].text);
}

bool act_call(struct stage *stage, const struct statement *statement)
{
    Sl__CallOrder call = SL__CALL_ORDER__INIT;
    call.include_caller = strcmp(statement->values[1].text, "all") == 0;
    call.name = (char *)statement->values[2].text;
    call.payload = field_of_text(statement->values[3].text);
    fill_message(&call.base, statement);
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_CALL;
    order.call = &call;
    stage_order(stage, statement->values[0].text, &order);
    return true;
}

/* ---- Parties, guilds and friends ---- */

static bool socialise(struct stage *stage, const struct statement *statement,
                      Sl__SocialIntent__Action action, double group, const char *name)
{
    Sl__SocialIntent social = SL__SOCIAL_INTENT__INIT;
    social.action = action;
    social.group = (Sl__Scope)group;
    social.name = field_of_text(name);
    Sl__Intent intent = intent_to(SL__INTENT__ACTION_SOCIAL);
    intent.social = &social;
    return send_intent(stage, statement, &intent);
}

bool act_found(struct stage *stage, const struct statement *statement)
{
    return socialise(stage, statement, SL__SOCIAL_INTENT__ACTION__FOUND, SL__SCOPE__SCOPE_GUILD,
                     statement->values[1].text);
}

bool act_invite(struct stage *stage, const struct statement *statement)
{
    return socialise(stage, statement, SL__SOCIAL_INTENT__ACTION__INVITE,
                     statement->values[2].number, statement->values[1].text);
}

bool act_accept(struct stage *stage, const struct statement *statement)
{
    return socialise(stage, statement, SL__SOCIAL_INTENT__ACTION__ACCEPT,
                     statement->values[1].number, statement->values[2].text);
}

bool act_leave(struct stage *stage, const struct statement *statement)
{
    return socialise(stage, statement, SL__SOCIAL_INTENT__ACTION__LEAVE,
                     statement->values[1].number, "");
}

bool act_unfriend(struct stage *stage, const struct statement *statement)
{
    return socialise(stage, statement, SL__SOCIAL_INTENT__ACTION__LEAVE, SL__SCOPE__SCOPE_FRIENDS,
                     statement->values[1].text);
}
