#include <game/chat.h>

#include <game/creatures.h>

#include "announce.h"
#include "explain.h"

void chat_whisper(const struct entity *speaker, const struct entity *listener, const char *text)
{
    announce_chat(game_of(speaker), speaker, CHAT_WHISPER, text,
                  (struct player_ids){&listener->state.player_id, 1});
}

/* One who lingers after its connection has ended would never read it. */
static enum refusal whisper_to_name(const struct entity *speaker, struct bytes name,
                                    const char *text)
{
    const struct entity *listener = player_find_name(game_of(speaker), name);
    if (!listener || timer_is_running(&player_of(listener)->logout))
        return REFUSED_NO_SUCH_TARGET;
    chat_whisper(speaker, listener, text);
    return ACCEPTED;
}

static enum refusal say_to_group(const struct entity *speaker, enum chat_scope scope,
                                 enum group_kind kind, const char *text)
{
    struct game *game = game_of(speaker);
    if (!is_player(speaker))
        return REFUSED_BAD_VALUE;
    struct player_ids listeners = social_listeners(game->social, speaker->state.player_id, kind);
    if (listeners.count == 0)
        return REFUSED_NOT_A_MEMBER;
    announce_chat(game, speaker, scope, text, listeners);
    return ACCEPTED;
}

enum refusal chat_say(const struct entity *speaker, enum chat_scope scope, const char *text,
                      struct bytes to_name)
{
    switch (scope) {
    case CHAT_NEAR:
    case CHAT_SCENE:
    case CHAT_WORLD:
        announce_chat(game_of(speaker), speaker, scope, text, (struct player_ids){0});
        return ACCEPTED;
    case CHAT_PARTY:
        return say_to_group(speaker, scope, GROUP_PARTY, text);
    case CHAT_GUILD:
        return say_to_group(speaker, scope, GROUP_GUILD, text);
    case CHAT_FRIENDS:
        return say_to_group(speaker, scope, GROUP_FRIENDS, text);
    case CHAT_WHISPER:
        return whisper_to_name(speaker, to_name, text);
    }
    return REFUSED_BAD_VALUE;
}

void chat_announce(struct game *game, const char *text)
{
    announce_chat(game, NULL, CHAT_WORLD, text, (struct player_ids){0});
}

void chat_call(const struct entity *caller, enum call_audience audience, enum detail detail,
               const char *name, struct bytes payload)
{
    announce_call(caller, audience, detail, name, payload);
}

void chat_call_to(const struct entity *caller, const struct entity *listener, const char *name,
                  struct bytes payload)
{
    announce_call_to(caller, listener, name, payload);
}

static const char *refused_thing(const struct content *content, struct refused_intent refused)
{
    if (refused.action == ACTION_CAST && refused.skill_id < content->skill_count)
        return content->skills[refused.skill_id].name;
    return refused.name ? refused.name : "intent";
}

void chat_refuse(const struct entity *creature, struct refused_intent refused)
{
    struct game *game = game_of(creature);
    EXPLAIN(NOTE_REFUSAL, creature, NULL, "%s's %s is refused: %s", creature->state.name,
            refused_thing(game->content, refused), refusal_name(refused.cause));
    if (!is_player(creature))
        return;
    announce_refusal(creature, &refused);
    game->totals.refusals++;
}
