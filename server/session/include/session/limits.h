/* What one client may ask of the server. Seconds are counted in ticks, so lock-step obeys them too.
 * Sizes of frames, names and chat are part of the protocol: see proto/framing.h and proto/text.h.
 */
#pragma once

enum {
    MAX_INPUT_BYTES = 8 << 10,    /* read and not yet applied; more waits in the kernel */
    MAX_DECODED_BYTES = 32 << 10, /* of one message, unpacked */

    MESSAGES_PER_S = 40, /* and on top of that, MESSAGES_PER_TICK */
    MESSAGES_PER_TICK = 2,
    MESSAGE_BURST = 200,
    CHATS_PER_S = 2, /* invitations and other social intents count too */
    CHAT_BURST = 20,

    LOGIN_TIMEOUT_S = 10, /* from connecting to sending the login */
    LOAD_TIMEOUT_S = 60,  /* from then until the store answers */
    IDLE_TIMEOUT_S = 60,
    BACKED_UP_TIMEOUT_S = 30,

    LOGINS_PER_S = 1000,
    LOGINS_PER_S_OVERLOADED = 200,
    SPARE_CONNECTIONS = 1024, /* beyond --max-clients, for those that have not logged in */
    MAX_SPECTATORS = 16,
};
