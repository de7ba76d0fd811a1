#include "intents.h"

#include <stdlib.h>

#include <session/decode.h>

#include "session.h"

static enum rate_kind rate_of(const Sl__Intent *intent)
{
    switch (intent->action_case) {
    case SL__INTENT__ACTION_WALK_TO:
    case SL__INTENT__ACTION_WALK_DEG:
    case SL__INTENT__ACTION_STOP:
    case SL__INTENT__ACTION_FACE_DEG:
        return RATE_STEERING;
    case SL__INTENT__ACTION_MOVE:
        return RATE_MOVES;
    case SL__INTENT__ACTION_SAY:
        return RATE_CHAT;
    case SL__INTENT__ACTION_SOCIAL:
        return RATE_SOCIAL;
    case SL__INTENT__ACTION_REQUEST:
        return RATE_REQUESTS;
    default:
        return RATE_ACTIONS;
    }
}

static void queue_intent(const struct intent_reader *reader, Sl__Intent *intent)
{
    Sl__Command command = SL__COMMAND__INIT;
    command.player_id = reader->session->player_id;
    command.body_case = SL__COMMAND__BODY_INTENT;
    command.intent = intent;
    session_queue_command(reader->sessions, &command);
}

void intents_flush(struct intent_reader *reader)
{
    if (reader->holds_steering)
        queue_intent(reader, &reader->steering);
    reader->holds_steering = false;
}

/* Each kind of steering overrides the others, except that facing includes a stop. */
static void merge_steering(struct intent_reader *reader, const Sl__Intent *intent)
{
    reader->sessions->merged_count += reader->holds_steering;
    if (reader->holds_steering && reader->steering.action_case == SL__INTENT__ACTION_FACE_DEG &&
        intent->action_case == SL__INTENT__ACTION_STOP)
        return;

    /* The intent's parts last only until the next message is decoded. */
    static Sl__Empty nothing = SL__EMPTY__INIT;
    reader->holds_steering = true;
    reader->steering = *intent;
    if (intent->action_case == SL__INTENT__ACTION_STOP) {
        reader->steering.stop = &nothing;
    } else if (intent->action_case == SL__INTENT__ACTION_WALK_TO) {
        reader->steering_goal = *intent->walk_to;
        reader->steering.walk_to = &reader->steering_goal;
    }
}

/* The player, guild or request that the intent names, if that can be repeated to the client. */
static struct bytes name_in(const Sl__Intent *intent)
{
    struct bytes name = {0};
    if (intent->action_case == SL__INTENT__ACTION_SAY)
        name = bytes_of_field(intent->say->to_name);
    else if (intent->action_case == SL__INTENT__ACTION_SOCIAL)
        name = bytes_of_field(intent->social->name);
    else if (intent->action_case == SL__INTENT__ACTION_REQUEST)
        name = bytes_of_field(intent->request->name);
    return name.size <= MAX_REQUEST_NAME_BYTES && text_is_printable(name) ? name
                                                                          : (struct bytes){0};
}

static void refuse(const struct intent_reader *reader, const Sl__Intent *intent,
                   Sl__Refusal__Cause cause)
{
    Sl__Refusal refusal = SL__REFUSAL__INIT;
    refusal.cause = cause;
    refusal.action = intent->action_case;
    refusal.name = text_from_bytes(name_in(intent));
    if (intent->action_case == SL__INTENT__ACTION_CAST)
        refusal.skill_id = intent->cast->skill_id;
    session_refuse(reader->sessions, reader->session, &refusal);
    free(refusal.name);
}

/* Invitations and guild names carry a player's words to others too. */
static bool is_speech(const Sl__Intent *intent)
{
    if (intent->action_case == SL__INTENT__ACTION_SOCIAL)
        return intent->social->action == SL__SOCIAL_INTENT__ACTION__INVITE ||
               intent->social->action == SL__SOCIAL_INTENT__ACTION__FOUND;
    return intent->action_case == SL__INTENT__ACTION_SAY;
}

void intents_handle(struct intent_reader *reader, Sl__Intent *intent)
{
    struct sessions *sessions = reader->sessions;
    struct session *session = reader->session;
    enum rate_kind rate = rate_of(intent);
    if (rate == RATE_CHAT && !session_within_rate(sessions, session, RATE_CHAT_FLOOD)) {
        session_end(sessions, session, SL__REASON__REASON_CHAT_RATE);
        return;
    }
    Sl__Refusal__Cause cause = decode_tidy_intent(intent);
    if (!cause && is_speech(intent) && session_is_muted(session))
        cause = SL__REFUSAL__CAUSE__MUTED;

    if (cause) {
        refuse(reader, intent, cause);
    } else if (session_within_rate(sessions, session, rate)) {
        intents_flush(reader);
        queue_intent(reader, intent);
    } else if (rate == RATE_STEERING) {
        merge_steering(reader, intent);
    } else if (rate == RATE_MOVES) {
        sessions->merged_count++; /* the next acknowledgement puts the client right */
    } else {
        refuse(reader, intent, SL__REFUSAL__CAUSE__TOO_FAST);
    }
}
