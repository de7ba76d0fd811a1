#include "chat.h"

#include <proto/text.h>

#include "broadcast.h"
#include "realm.h"

static Sl__Chat describe(const struct entity *speaker, Sl__Scope scope, const char *text)
{
    Sl__Chat chat = SL__CHAT__INIT;
    chat.speaker_id = speaker->state.id;
    chat.speaker_name = (char *)speaker->state.name;
    chat.scope = scope;
    chat.text = (char *)text;
    return chat;
}

void chat_whisper(const struct entity *speaker, const struct entity *listener, const char *text)
{
    Sl__Chat chat = describe(speaker, SL__SCOPE__SCOPE_WHISPER, text);
    call_chosen(speaker, MESSAGE(CHAT, chat, &chat));
    also_tell(listener);
}

static verdict whisper_to_name(const struct entity *speaker, struct bytes name, const char *text)
{
    const struct player *listener = player_find_name(world_of(speaker), name);
    if (!listener)
        return REFUSED(NO_SUCH_TARGET);
    chat_whisper(speaker, listener->entity, text);
    return ACCEPTED;
}

static verdict say(const struct entity *speaker, const Sl__SayIntent *intent, const char *text)
{
    Sl__Chat chat = describe(speaker, intent->scope, text);
    const Sl__Message *message = MESSAGE(CHAT, chat, &chat);
    switch (intent->scope) {
    case SL__SCOPE__SCOPE_NEAR:
        call_all(speaker, DETAIL_FAR, message);
        return ACCEPTED;
    case SL__SCOPE__SCOPE_SCENE:
        call_scene(speaker, message);
        return ACCEPTED;
    case SL__SCOPE__SCOPE_WORLD:
        call_world(speaker, message);
        return ACCEPTED;
    case SL__SCOPE__SCOPE_WHISPER:
        return whisper_to_name(speaker, bytes_of_field(intent->to_name), text);
    default:
        return call_social(speaker, intent->scope, message);
    }
}

verdict chat_say(const struct entity *speaker, const Sl__SayIntent *intent)
{
    struct bytes bytes = bytes_of_field(intent->text);
    if (bytes.size > MAX_CHAT_BYTES || !text_is_printable(bytes))
        return REFUSED(BAD_VALUE);
    char *text = text_from_bytes(bytes);
    verdict outcome = say(speaker, intent, text);
    free(text);
    return outcome;
}
