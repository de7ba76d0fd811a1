/* What one client may ask of the server. docs/server.md explains each limit to operators.
 * Sizes of messages, names and chat are part of the protocol: see proto/framing.h and proto/text.h.
 */
#pragma once

enum {
    MAX_INPUT_BYTES = 8 << 10,    /* read and not yet applied; more waits in the kernel */
    MAX_DECODED_BYTES = 32 << 10, /* of one message, unpacked */
    MAX_SKIPPED_BYTES = 64 << 10, /* a player's oversized message is refused up to this size */
    MAX_REQUEST_NAME_BYTES = 64,
    MAX_REQUEST_ARGUMENTS = 16,

    /* Floods, which end the connection. */
    MESSAGES_PER_S = 1000, /* of any kind */
    MESSAGE_BURST = 4000,
    CHAT_FLOOD_PER_S = 20, /* after CHAT_BURST */

    /* Beyond these, the one intent is refused. */
    ACTIONS_PER_S = 40, /* casts and talks; and on top of that, INTENTS_PER_TICK */
    ACTION_BURST = 200,
    CHATS_PER_S = 2,
    CHAT_BURST = 20,
    SOCIALS_PER_S = 2,
    SOCIAL_BURST = 60,
    REQUESTS_PER_S = 20,
    REQUEST_BURST = 40,

    /* Beyond these, steering is merged, moves are skipped, and replies are left out. */
    INTENTS_PER_TICK = 2,
    STEERING_BURST = 20,
    MOVE_BURST = 120,
    PONGS_PER_S = 10,
    PONG_BURST = 20,
    REFUSALS_PER_S = 100,
    REFUSAL_BURST = 200,

    /* These are counted in ticks, so a server that lags is more patient. */
    LOGIN_TIMEOUT_S = 10, /* from connecting to sending the login */
    LOAD_TIMEOUT_S = 60,  /* for the token's check, and for the store's answer */
    IDLE_TIMEOUT_S = 60,
    BACKED_UP_TIMEOUT_S = 30,

    LOGINS_PER_S = 1000,
    LOGINS_PER_S_OVERLOADED = 200,
    SPARE_CONNECTIONS = 1024, /* beyond --max-clients, for those that have not logged in */
    MAX_SPECTATORS = 16,
};
