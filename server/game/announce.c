#include "announce.h"

#include <proto/point.h>

/* A Message around its body, such as WRAP(DEATH, death, &death). */
#define WRAP(CASE, field, body)                                                                    \
    (&(Sl__Message){.base = PROTOBUF_C_MESSAGE_INIT(&sl__message__descriptor),                     \
                    .body_case = SL__MESSAGE__BODY_##CASE,                                         \
                    .field = (body)}                                                               \
          .base)

/* ---- Combat ---- */

/* A player who has logged in again since has a new id, and would not know this one for its own. */
static void tell_combat(const struct entity *subject, struct actor source,
                        const ProtobufCMessage *body)
{
    struct sim *sim = sim_of(subject);
    call_all(subject, DETAIL_NEAR, (struct message){.body = body, .topic = TOPIC_COMBAT});
    if (source.player_id && entity_find(sim, source.id))
        also_tell(sim, source.player_id);
}

/* Only damage ends stealth. A heal or a push must not tell a stranger that somebody hides there. */
static struct actor if_it_may_know(struct actor source, const struct entity *subject)
{
    bool is_mate = source.party_id && source.party_id == subject->team;
    return is_mate || !entity_is_hidden(subject) ? source : (struct actor){0};
}

void announce_cast(const struct entity *caster, const struct vec2 *aim)
{
    const struct cast *started = &creature_of(caster)->cast;
    Sl__Point point = point_of_vec2(aim ? *aim : caster->state.position);
    Sl__Cast cast = SL__CAST__INIT;
    cast.caster_id = caster->state.id;
    cast.skill_id = (uint32_t)(started->skill - game_of(caster)->content->skills);
    /* Those who see the caster must not learn that somebody hides beside it. */
    const struct entity *target = entity_find(sim_of(caster), started->target_id);
    bool is_secret = target && target != caster && entity_is_hidden(target);
    cast.target_id = is_secret ? 0 : started->target_id;
    cast.aim = aim ? &point : NULL;
    tell_combat(caster, (struct actor){0}, WRAP(CAST, cast, &cast));
}

static Sl__HealthChange describe_change(const struct entity *subject, struct actor source,
                                        uint32_t amount)
{
    Sl__HealthChange change = SL__HEALTH_CHANGE__INIT;
    change.subject_id = subject->state.id;
    change.source_id = source.id;
    change.amount = amount;
    change.hp_left = subject->state.hp;
    return change;
}

void announce_damage(const struct entity *subject, struct actor source, uint32_t amount)
{
    Sl__HealthChange change = describe_change(subject, source, amount);
    tell_combat(subject, source, WRAP(DAMAGE, damage, &change));
}

void announce_heal(const struct entity *subject, struct actor source, uint32_t amount)
{
    Sl__HealthChange change = describe_change(subject, source, amount);
    tell_combat(subject, if_it_may_know(source, subject), WRAP(HEAL, heal, &change));
}

void announce_death(const struct entity *subject, struct actor killer)
{
    Sl__Death death = SL__DEATH__INIT;
    death.subject_id = subject->state.id;
    death.killer_id = killer.id;
    tell_combat(subject, killer, WRAP(DEATH, death, &death));
}

void announce_jump(const struct entity *subject, struct actor source, enum displacement cause)
{
    Sl__Point to = point_of_vec2(subject->state.position);
    Sl__Displace displace = SL__DISPLACE__INIT;
    displace.subject_id = subject->state.id;
    displace.cause = (Sl__Displace__Cause)cause;
    displace.to = &to;
    tell_combat(subject, if_it_may_know(source, subject), WRAP(DISPLACE, displace, &displace));
}

/* ---- Talk ---- */

void announce_chat(struct game *game, const struct entity *speaker, enum chat_scope scope,
                   const char *text, struct player_ids listeners)
{
    Sl__Chat chat = SL__CHAT__INIT;
    chat.speaker_id = speaker ? speaker->state.id : 0;
    chat.speaker_name = speaker ? (char *)speaker->state.name : "server";
    chat.scope = (Sl__Scope)scope;
    chat.text = (char *)text;
    struct message message = {.body = WRAP(CHAT, chat, &chat),
                              .topic = TOPIC_CHAT,
                              .sender_id = speaker ? speaker->state.player_id : 0};
    if (scope == CHAT_NEAR)
        call_all(speaker, DETAIL_FAR, message);
    else if (scope == CHAT_SCENE)
        call_scene(speaker, message);
    else if (scope == CHAT_WORLD)
        call_world(game->sim, message);
    else
        call_chosen(game->sim, message);
    for (size_t i = 0; i < listeners.count; i++)
        also_tell(game->sim, listeners.ids[i]);
}

static Sl__Call describe_call(const struct entity *caller, const char *name, struct bytes payload)
{
    Sl__Call call = SL__CALL__INIT;
    call.caller_id = caller->state.id;
    call.name = (char *)name;
    call.payload = (ProtobufCBinaryData){payload.size, (uint8_t *)payload.data};
    return call;
}

void announce_call(const struct entity *caller, enum call_audience audience, enum detail detail,
                   const char *name, struct bytes payload)
{
    Sl__Call call = describe_call(caller, name, payload);
    call_others(caller, detail,
                (struct message){.body = WRAP(CALL, call, &call), .topic = TOPIC_CHAT});
    if (audience == CALL_ALL)
        also_tell(sim_of(caller), caller->state.player_id);
}

void announce_call_to(const struct entity *caller, const struct entity *listener, const char *name,
                      struct bytes payload)
{
    Sl__Call call = describe_call(caller, name, payload);
    call_chosen(sim_of(caller),
                (struct message){.body = WRAP(CALL, call, &call), .topic = TOPIC_CHAT});
    also_tell(sim_of(caller), listener->state.player_id);
}

void announce_refusal(const struct entity *player, const struct refused_intent *refused)
{
    Sl__Refusal refusal = SL__REFUSAL__INIT;
    refusal.cause = (Sl__Refusal__Cause)refused->cause;
    refusal.skill_id = refused->skill_id;
    refusal.action = refused->action;
    if (refused->name)
        refusal.name = (char *)refused->name;
    if (refused->detail)
        refusal.detail = (char *)refused->detail;
    call_chosen(sim_of(player), (struct message){.body = WRAP(REFUSAL, refusal, &refusal),
                                                 .topic = TOPIC_CHAT,
                                                 .is_refusal = true});
    also_tell(sim_of(player), player->state.player_id);
}

void announce_notice(struct game *game, uint32_t player_id, const struct notice *notice)
{
    static const Sl__Scope scopes[] = {[GROUP_PARTY] = SL__SCOPE__SCOPE_PARTY,
                                       [GROUP_GUILD] = SL__SCOPE__SCOPE_GUILD,
                                       [GROUP_FRIENDS] = SL__SCOPE__SCOPE_FRIENDS};
    static const Sl__SocialNotice__Event events[] = {
        [NOTICE_INVITED] = SL__SOCIAL_NOTICE__EVENT__INVITED,
        [NOTICE_JOINED] = SL__SOCIAL_NOTICE__EVENT__JOINED,
        [NOTICE_LEFT] = SL__SOCIAL_NOTICE__EVENT__LEFT,
        [NOTICE_MEMBER] = SL__SOCIAL_NOTICE__EVENT__MEMBER};
    Sl__SocialNotice social = SL__SOCIAL_NOTICE__INIT;
    social.event = events[notice->event];
    social.group = scopes[notice->kind];
    social.player_name = (char *)notice->player_name;
    if (notice->guild_name)
        social.guild_name = (char *)notice->guild_name;
    call_chosen(game->sim, (struct message){.body = WRAP(SOCIAL, social, &social),
                                            .topic = TOPIC_CHAT,
                                            .sender_id = notice->inviter_id});
    also_tell(game->sim, player_id);
}
