#include "reasons.h"

static const struct {
    const char *label, *detail;
} reasons[REASON_LIMIT] = {
    [SL__REASON__REASON_CLOSED] = {"closed", "the client closed the connection"},
    [SL__REASON__REASON_SHUTDOWN] = {"shutdown", "the server is stopping"},
    [SL__REASON__REASON_SERVER_FULL] = {"server_full", "the server is full"},
    [SL__REASON__REASON_BAD_VERSION] = {"bad_version", "the protocol version is unknown"},
    [SL__REASON__REASON_MALFORMED] = {"malformed", "a message could not be understood"},
    [SL__REASON__REASON_FRAME_TOO_LARGE] = {"frame_too_large", "a message was too large"},
    [SL__REASON__REASON_OUT_OF_TURN] = {"out_of_turn", "a message came out of turn"},
    [SL__REASON__REASON_BAD_VALUE] = {"bad_value", "a message held an impossible value"},
    [SL__REASON__REASON_BAD_NAME] = {"bad_name", "that name cannot be used"},
    [SL__REASON__REASON_WRONG_KEY] = {"wrong_key", "that name belongs to another key or account"},
    [SL__REASON__REASON_REPLACED] = {"replaced", "the same player logged in elsewhere"},
    [SL__REASON__REASON_LOGIN_TIMEOUT] = {"login_timeout", "no login came in time"},
    [SL__REASON__REASON_IDLE] = {"idle", "the client was silent for too long"},
    [SL__REASON__REASON_MESSAGE_RATE] = {"message_rate", "too many messages came too fast"},
    [SL__REASON__REASON_CHAT_RATE] = {"chat_rate", "too much chat came too fast"},
    [SL__REASON__REASON_CHAT_TOO_LONG] = {"chat_too_long", "a line of chat was too long"},
    [SL__REASON__REASON_TOO_SLOW] = {"too_slow", "the client fell too far behind in reading"},
    [SL__REASON__REASON_STORAGE_UNAVAILABLE] = {"storage_unavailable",
                                                "the server cannot use its database"},
    [SL__REASON__REASON_NOT_ALLOWED] = {"not_allowed", "this server allows no spectators"},
    [SL__REASON__REASON_BAD_TOKEN] = {"bad_token", "the token was refused"},
    [SL__REASON__REASON_TOKEN_EXPIRED] = {"token_expired", "the token has expired"},
    [SL__REASON__REASON_KICKED] = {"kicked", "an operator ended the connection"},
    [SL__REASON__REASON_BANNED] = {"banned", "the player is banned"},
    [SL__REASON__REASON_ADDRESS_LIMIT] = {"address_limit", "the address is at its limit"},
    [SL__REASON__REASON_REDIRECT] = {"redirect", "the player goes on at another node"},
    [SL__REASON__REASON_BAD_TICKET] = {"bad_ticket", "the ticket is spent or unknown"},
};

const char *reason_label(unsigned reason)
{
    return reasons[reason].label;
}

const char *reason_detail(Sl__Reason reason)
{
    return reasons[reason].detail;
}

bool reason_is_routine(Sl__Reason reason)
{
    return reason == SL__REASON__REASON_CLOSED || reason == SL__REASON__REASON_SHUTDOWN ||
           reason == SL__REASON__REASON_REPLACED || reason == SL__REASON__REASON_KICKED ||
           reason == SL__REASON__REASON_REDIRECT;
}
