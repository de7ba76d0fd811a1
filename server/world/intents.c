#include "intents.h"

#include <game/chat.h>
#include <game/creatures.h>
#include <game/npcs.h>
#include <game/skills.h>
#include <game/statuses.h>
#include <proto/heading.h>
#include <proto/text.h>

#include "values.h"

/* One intent under way. A handler may add to what its refusal would say. */
struct attempt {
    struct world *world;
    struct entity *creature;
    const Sl__Intent *intent;
    struct bytes name;
    const char *detail;
};

static enum refusal walk_to(struct attempt *attempt)
{
    struct vec2 goal;
    if (!read_point(attempt->intent->walk_to, &goal))
        return REFUSED_BAD_VALUE;
    if (creature_is_rooted(attempt->creature))
        return REFUSED_ROOTED;
    movement_walk_to(attempt->creature, goal);
    return ACCEPTED;
}

static enum refusal steer(struct attempt *attempt)
{
    if (!isfinite(attempt->intent->walk_deg))
        return REFUSED_BAD_VALUE;
    movement_steer(attempt->creature, heading_from_degrees(attempt->intent->walk_deg));
    return ACCEPTED;
}

static enum refusal stop(struct attempt *attempt)
{
    movement_stop(attempt->creature);
    return ACCEPTED;
}

static enum refusal face(struct attempt *attempt)
{
    if (!isfinite(attempt->intent->face_deg))
        return REFUSED_BAD_VALUE;
    movement_face(attempt->creature, heading_from_degrees(attempt->intent->face_deg));
    return ACCEPTED;
}

/* Moves come every tick, so those of the dead or stunned are acknowledged, not each refused. */
static enum refusal pilot(struct attempt *attempt)
{
    struct entity *player = attempt->creature;
    struct move move;
    if (!is_player(player) || !move_of_intent(attempt->intent->move, &move))
        return REFUSED_BAD_VALUE;
    if (!is_alive(player) || creature_of(player)->is_stunned)
        move.facing = movement_facing(player);
    movement_buffer_move(player, move);
    return ACCEPTED;
}

static enum refusal cast(struct attempt *attempt)
{
    struct entity *caster = attempt->creature;
    const struct content *content = game_of(caster)->content;
    const Sl__CastIntent *wish = attempt->intent->cast;
    if (wish->skill_id >= content->skill_count)
        return REFUSED_UNKNOWN_SKILL;
    const struct skill *skill = &content->skills[wish->skill_id];
    if (is_player(caster) && !creature_has_skill(caster, skill))
        return REFUSED_UNKNOWN_SKILL;

    struct aim aim = {0};
    struct vec2 point;
    if (wish->aim_case == SL__CAST_INTENT__AIM_TARGET_ID) {
        aim.target = creature_find_living(caster->scene, wish->target_id);
        if (!aim.target)
            return REFUSED_NO_SUCH_TARGET;
    } else if (wish->aim_case == SL__CAST_INTENT__AIM_POINT) {
        if (!read_point(wish->point, &point))
            return REFUSED_BAD_VALUE;
        aim.point = &point;
    }
    return skill_cast(caster, skill, aim);
}

static enum refusal say(struct attempt *attempt)
{
    const Sl__SayIntent *wish = attempt->intent->say;
    struct bytes bytes = bytes_of_field(wish->text);
    if (wish->scope == SL__SCOPE__SCOPE_WHISPER)
        attempt->name = bytes_of_field(wish->to_name);
    if (bytes.size > MAX_CHAT_BYTES || !text_is_printable(bytes))
        return REFUSED_BAD_VALUE;
    char *text = text_from_bytes(bytes);
    enum refusal refusal =
        chat_say(attempt->creature, (enum chat_scope)wish->scope, text, attempt->name);
    free(text);
    return refusal;
}

static enum refusal talk(struct attempt *attempt)
{
    return npc_talk(attempt->creature, attempt->intent->talk_to_id);
}

static enum refusal socialise(struct attempt *attempt)
{
    static enum refusal (*const by_action[])(struct social *, uint32_t, enum group_kind,
                                             struct bytes) = {
        [SL__SOCIAL_INTENT__ACTION__INVITE] = social_invite,
        [SL__SOCIAL_INTENT__ACTION__ACCEPT] = social_accept,
        [SL__SOCIAL_INTENT__ACTION__LEAVE] = social_leave,
        [SL__SOCIAL_INTENT__ACTION__FOUND] = social_found,
    };
    static const enum group_kind kinds[] = {[SL__SCOPE__SCOPE_PARTY] = GROUP_PARTY,
                                            [SL__SCOPE__SCOPE_GUILD] = GROUP_GUILD,
                                            [SL__SCOPE__SCOPE_FRIENDS] = GROUP_FRIENDS};
    const Sl__SocialIntent *wish = attempt->intent->social;
    attempt->name = bytes_of_field(wish->name);
    if (!is_player(attempt->creature) || (size_t)wish->action >= COUNT_OF(by_action) ||
        wish->group < SL__SCOPE__SCOPE_PARTY || wish->group > SL__SCOPE__SCOPE_FRIENDS)
        return REFUSED_BAD_VALUE;
    return by_action[wish->action](attempt->world->game->social, attempt->creature->state.player_id,
                                   kinds[wish->group], attempt->name);
}

static enum refusal run_request(struct attempt *attempt, const char *name)
{
    const Sl__RequestIntent *wish = attempt->intent->request;
    const struct request_type *type = scripts_find_request(attempt->world->scripts, name);
    if (!type)
        return REFUSED_UNKNOWN_REQUEST;
    if (wish->n_arguments != type->count)
        return REFUSED_BAD_VALUE;
    union property_value values[MAX_REQUEST_VALUES];
    struct value_text texts[MAX_REQUEST_VALUES];
    for (size_t i = 0; i < type->count; i++)
        if (!read_value(wish->arguments[i], type->types[i], &values[i], &texts[i]))
            return REFUSED_BAD_VALUE;
    return scripts_run_request(attempt->world->scripts, attempt->creature, name, values,
                               &attempt->detail);
}

static enum refusal request(struct attempt *attempt)
{
    attempt->name = bytes_of_field(attempt->intent->request->name);
    if (!is_player(attempt->creature) || !text_is_printable(attempt->name))
        return REFUSED_BAD_VALUE;
    char *name = text_from_bytes(attempt->name);
    enum refusal refusal = run_request(attempt, name);
    free(name);
    return refusal;
}

static const struct handler {
    enum refusal (*apply)(struct attempt *attempt);
    bool works_when_dead, works_when_stunned;
} handlers[] = {
    [SL__INTENT__ACTION_WALK_TO] = {walk_to, false, false},
    [SL__INTENT__ACTION_WALK_DEG] = {steer, false, false},
    [SL__INTENT__ACTION_STOP] = {stop, true, true},
    [SL__INTENT__ACTION_FACE_DEG] = {face, false, false},
    [SL__INTENT__ACTION_CAST] = {cast, false, false},
    [SL__INTENT__ACTION_SAY] = {say, true, true},
    [SL__INTENT__ACTION_TALK_TO_ID] = {talk, false, true},
    [SL__INTENT__ACTION_SOCIAL] = {socialise, true, true},
    [SL__INTENT__ACTION_MOVE] = {pilot, true, true},
    [SL__INTENT__ACTION_REQUEST] = {request, true, true},
};

static enum refusal dispatch(struct attempt *attempt)
{
    size_t action = attempt->intent->action_case;
    if (action >= COUNT_OF(handlers) || !handlers[action].apply)
        return REFUSED_BAD_VALUE;
    if (!is_alive(attempt->creature) && !handlers[action].works_when_dead)
        return REFUSED_DEAD;
    if (creature_of(attempt->creature)->is_stunned && !handlers[action].works_when_stunned)
        return REFUSED_STUNNED;
    return handlers[action].apply(attempt);
}

void intent_apply(struct world *world, struct entity *creature, const Sl__Intent *intent)
{
    struct attempt attempt = {.world = world, .creature = creature, .intent = intent};
    enum refusal refusal = dispatch(&attempt);
    if (refusal == ACCEPTED)
        return;
    bool is_cast = intent->action_case == SL__INTENT__ACTION_CAST;
    bool has_name = attempt.name.size > 0 && attempt.name.size <= MAX_CONTENT_NAME_BYTES &&
                    text_is_printable(attempt.name);
    char *name = has_name ? text_from_bytes(attempt.name) : NULL;
    chat_refuse(creature, (struct refused_intent){refusal, intent->action_case,
                                                  is_cast ? intent->cast->skill_id : 0, name,
                                                  attempt.detail});
    free(name);
}
