/* Players' accounts and saved state. The work happens on the store's own thread, in the order
 * asked; every call here is for the tick thread, and only those that say so wait for the disk. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/counters.h>
#include <common/failure.h>
#include <proto/command.pb-c.h>
#include <proto/framing.h>

struct store;

enum {
    STORE_MAX_LOGINS = 512, /* asked for and not yet taken */
};

/* Refuses a file that is in use, damaged, another program's or from a newer version, and leaves it
 * untouched. The path ":memory:" keeps nothing. */
struct store *store_open(const char *path, struct failure *failure);

/* Waits for what is queued. False, with the cause logged, when some of it could not be saved. */
bool store_close(struct store *store);

/* As they were when it was opened. The store owns them. */
const Sl__Guilds *store_guilds(const struct store *store);

/* Copies the save. A later record of a player replaces one still queued, which bounds the queue;
 * a write that fails is tried again until it succeeds. A friendship holds both ways. */
void store_save(struct store *store, const Sl__Save *save);

/* The id of the last save that is on disk, with all before it. */
uint64_t store_saved_through_id(struct store *store);

enum login_outcome {
    LOGIN_ACCEPTED,
    LOGIN_WRONG_KEY,
    LOGIN_UNAVAILABLE, /* the disk is failing */
};

struct login_result {
    uint64_t ticket;
    enum login_outcome outcome;
    Sl__PlayerRecord *player; /* when accepted; free it with sl__player_record__free_unpacked() */
};

/* Claims a valid name for this key, or checks the key. The result reflects every earlier save, and
 * a new account is on disk before it comes. False when STORE_MAX_LOGINS are outstanding. */
bool store_begin_login(struct store *store, uint64_t ticket, const char *name, struct bytes key);

/* Takes the oldest finished login, if there is one. It lists no friendship that has ended since. */
bool store_take_login(struct store *store, struct login_result *result);

/* Waits until all that was asked has been done, or tried and failed. For lock-step. */
void store_wait(struct store *store);

/* False, with the cause, while writes are failing or stuck. */
bool store_is_healthy(struct store *store, struct failure *failure);

void store_report(struct store *store, struct counter **counters);
