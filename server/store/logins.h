/* Reading the rows that a batch of logins needs, and deciding each login. */
#pragma once

#include <store/login_result.h>

#include "changes.h"
#include <store/sql.h>

enum proof {
    PROOF_KEY,    /* or a token's account */
    PROOF_TICKET, /* of a hand-off; `key_hash` is its secret's */
    PROOF_GIVEN,  /* a ticket has been spent on this login */
};

struct credentials {
    enum proof proof;
    char *name, *name_fold;
    char *account; /* a token's `sub`, or NULL */
    struct secret_hash key_hash;
    bool may_create;
};

/* What must be on disk before a login can be accepted. */
enum login_need {
    NEEDS_NOTHING,
    NEEDS_ROW,       /* the name is free */
    NEEDS_ACCOUNT,   /* the name passes from its key to a token account */
    NEEDS_OWNERSHIP, /* another node was the last to have it, or it has a ticket to spend */
    NEEDS_HAND_OFF,  /* which we have begun */
};

struct login {
    struct credentials credentials;
    struct login_result result; /* LOGIN_UNAVAILABLE while there is a need */
    enum login_need need;
    int64_t epoch;          /* as last read, in a shared database */
    struct failure failure; /* why it is unavailable */
};

/* Decides each login that has no answer yet, as if `unwritten` had been written. Call it again
 * once their needs have been written. */
void logins_decide(struct sql *sql, const struct changes *unwritten, struct login *logins,
                   size_t count);

/* Sends the statements that meet a login's need, as part of a transaction. False for none. */
bool login_send_need(struct sql *sql, struct login *login);
