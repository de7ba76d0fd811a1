/* What the store answers to a login. */
#pragma once

#include <stdint.h>

#include <proto/command.pb-c.h>
#include <store/node_address.h>

enum sanction {
    SANCTION_BAN,
    SANCTION_MUTE,
};

#define SANCTION_FOREVER INT64_MAX

enum login_outcome {
    LOGIN_ACCEPTED,
    LOGIN_WRONG_KEY,   /* the name belongs to another key, or to another token account */
    LOGIN_UNAVAILABLE, /* the database is failing */
    LOGIN_NO_ACCOUNT,  /* the name is free, and this login was not allowed to claim it */
    LOGIN_BANNED,
    LOGIN_ELSEWHERE, /* another node of the cluster has the player */
};

struct login_result {
    uint64_t ticket;
    enum login_outcome outcome;
    Sl__PlayerRecord *player; /* when accepted; free it with sl__player_record__free_unpacked() */
    int64_t banned_until_unix_s, muted_until_unix_s; /* each may have passed; 0 for none */
    struct node_address owner;                       /* when it is elsewhere */
    char *account; /* of an accepted ticket, if the player has one; free it */
};
