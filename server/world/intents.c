#include "intents.h"

#include <proto/heading.h>

#include "broadcast.h"
#include "chat.h"
#include "movement.h"
#include "npcs.h"
#include "realm.h"
#include "skills.h"
#include "values.h"

static verdict walk_to(struct entity *entity, const Sl__Intent *intent)
{
    struct vec2 goal;
    if (!read_point(intent->walk_to, &goal))
        return REFUSED(BAD_VALUE);
    movement_walk_to(entity, goal);
    return ACCEPTED;
}

static verdict steer(struct entity *entity, const Sl__Intent *intent)
{
    if (!isfinite(intent->walk_deg))
        return REFUSED(BAD_VALUE);
    movement_steer(entity, heading_from_degrees(intent->walk_deg));
    return ACCEPTED;
}

static verdict stop(struct entity *entity, const Sl__Intent *intent)
{
    (void)intent;
    movement_stop(entity);
    return ACCEPTED;
}

static verdict face(struct entity *entity, const Sl__Intent *intent)
{
    if (!isfinite(intent->face_deg))
        return REFUSED(BAD_VALUE);
    movement_face(entity, heading_from_degrees(intent->face_deg));
    return ACCEPTED;
}

static verdict cast(struct entity *entity, const Sl__Intent *intent)
{
    const struct content *content = world_of(entity)->content;
    const Sl__CastIntent *wish = intent->cast;
    if (wish->skill_id >= content->skill_count)
        return REFUSED(UNKNOWN_SKILL);

    struct aim aim = {0};
    struct vec2 point;
    if (wish->aim_case == SL__CAST_INTENT__AIM_TARGET_ID) {
        aim.target = entity_find_living(entity->scene, wish->target_id);
        if (!aim.target)
            return REFUSED(NO_SUCH_TARGET);
    } else if (wish->aim_case == SL__CAST_INTENT__AIM_POINT) {
        if (!read_point(wish->point, &point))
            return REFUSED(BAD_VALUE);
        aim.point = &point;
    }
    return skill_cast(entity, &content->skills[wish->skill_id], aim);
}

static verdict say(struct entity *entity, const Sl__Intent *intent)
{
    return chat_say(entity, intent->say);
}

static verdict talk(struct entity *entity, const Sl__Intent *intent)
{
    return npc_talk(entity, intent->talk_to_id);
}

static verdict socialise(struct entity *entity, const Sl__Intent *intent)
{
    return entity->player ? realm_act(entity->player, intent->social) : REFUSED(BAD_VALUE);
}

static const struct handler {
    verdict (*apply)(struct entity *entity, const Sl__Intent *intent);
    bool works_when_dead;
} handlers[] = {
    [SL__INTENT__ACTION_WALK_TO] = {walk_to, false},
    [SL__INTENT__ACTION_WALK_DEG] = {steer, false},
    [SL__INTENT__ACTION_STOP] = {stop, true},
    [SL__INTENT__ACTION_FACE_DEG] = {face, false},
    [SL__INTENT__ACTION_CAST] = {cast, false},
    [SL__INTENT__ACTION_SAY] = {say, true},
    [SL__INTENT__ACTION_TALK_TO_ID] = {talk, false},
    [SL__INTENT__ACTION_SOCIAL] = {socialise, true},
};

static verdict dispatch(struct entity *entity, const Sl__Intent *intent)
{
    size_t action = intent->action_case;
    if (action >= COUNT_OF(handlers) || !handlers[action].apply)
        return REFUSED(BAD_VALUE);
    if (!entity_is_alive(entity) && !handlers[action].works_when_dead)
        return REFUSED(DEAD);
    return handlers[action].apply(entity, intent);
}

void intent_apply(struct entity *entity, const Sl__Intent *intent)
{
    verdict outcome = dispatch(entity, intent);
    bool is_cast = intent->action_case == SL__INTENT__ACTION_CAST;
    if (outcome != ACCEPTED)
        intent_refuse(entity, outcome, intent->action_case, is_cast ? intent->cast->skill_id : 0);
}

void intent_refuse(const struct entity *entity, verdict cause, Sl__Intent__ActionCase action,
                   uint32_t skill_id)
{
    if (!entity->player)
        return;
    Sl__Refusal refusal = SL__REFUSAL__INIT;
    refusal.cause = cause;
    refusal.skill_id = skill_id;
    refusal.action = action;
    call_self(entity, MESSAGE(REFUSAL, refusal, &refusal));
    world_of(entity)->totals.refusals++;
}
