/* What the sessions ask of a cluster. A lone server has none of these. */
#pragma once

#include <proto/command.pb-c.h>
#include <store/node_address.h>

enum {
    TICKET_SECRET_BYTES = 16 /* a ticket is this secret, and then the player's name */
};

/* A hand-off that has been given to the store. Its client is sent on once that is on disk. */
struct redirect {
    uint64_t serial; /* see store_hand_off(); 0 while the other node is still being chosen */
    struct node_address address;
    uint8_t secret[TICKET_SECRET_BYTES];
};

enum login_node {
    PLACE_HERE,
    PLACE_ELSEWHERE, /* it has been handed off */
    PLACE_NOT_YET,   /* load it again, and ask again */
};

struct session_hooks {
    void *context;

    /* Sees each command first. If it returns true, the command is not queued. */
    bool (*take_command)(void *context, const Sl__Command *command);

    /* For a player that this node owns; it may change where the record is bound. `arrived_ns` is
     * when its ticket came, or 0 without one. */
    enum login_node (*place_login)(void *context, Sl__PlayerRecord *record, uint64_t arrived_ns,
                                   struct redirect *redirect);
};
