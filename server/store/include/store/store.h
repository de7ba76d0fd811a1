/* Players' accounts and saved state, in SQLite or PostgreSQL. The work happens on the store's own
 * thread, in the order asked. Every call here is for the tick thread, and only those that say so
 * wait for the disk. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/counters.h>
#include <common/failure.h>
#include <proto/command.pb-c.h>
#include <proto/framing.h>
#include <store/login_result.h>

struct store;

enum {
    STORE_MAX_LOGINS = 512, /* asked for and not yet taken */
};

/* The location is a SQLite file, ":memory:", which keeps nothing, or a postgresql:// URL. Refuses
 * a database that is in use, damaged, another program's or from a newer version, and leaves it
 * untouched. No message holds a URL's password. */
struct store *store_open(const char *location, struct failure *failure);

/* The same for a node of a cluster, by the id that postgres_open_as_node() gave it. A login then
 * takes a player only from a node that is dead, and a save leaves the guild as it is. */
struct store *store_open_as_node(const char *url, int64_t node_id, struct failure *failure);

/* Waits for what is queued. False, with the cause logged, when some of it could not be saved. */
bool store_close(struct store *store);

/* As they were when it was opened. The store owns them. */
const Sl__Guilds *store_guilds(const struct store *store);

/* Copies the save. A later record of a player replaces one still queued, which bounds the queue;
 * a write that fails is tried again until it succeeds. A friendship holds both ways. */
void store_save(struct store *store, const Sl__Save *save);

/* The id of the last save that is on disk, with all before it. */
uint64_t store_saved_through_id(struct store *store);

/* Checks the key of a valid name or, with `may_create`, claims a free name for it. The result
 * reflects every earlier save and sanction, and a new account is on disk before it comes. False
 * when STORE_MAX_LOGINS are outstanding. */
bool store_begin_login(struct store *store, uint64_t ticket, const char *name, struct bytes key,
                       bool may_create);

/* The same for the holder of a token, whose `sub` is the account. An account may own several
 * names. A name that was claimed with a key passes to the account if `key` is that key; otherwise
 * `key` may be empty. With a NULL account, it is store_begin_login(). */
bool store_begin_token_login(struct store *store, uint64_t ticket, const char *name,
                             const char *account, struct bytes key, bool may_create);

/* The same for the holder of a hand-off's secret, which this spends. A wrong one gives
 * LOGIN_WRONG_KEY. To load the player again after it was accepted, pass an empty secret. */
bool store_begin_arrival(struct store *store, uint64_t ticket, const char *name,
                         struct bytes secret);

/* Saves a player with what it carries, and makes that node its owner, in one transaction. For 60 s
 * the secret then logs it in there. Returns a serial, which counts up from 1. */
uint64_t store_hand_off(struct store *store, const Sl__PlayerRecord *player, int64_t node_id,
                        struct bytes secret);

/* The serial of the last hand-off that is on disk, with all before it. */
uint64_t store_hand_offs_saved_through(struct store *store);

/* Takes the oldest finished login, if there is one. It lists no friendship that has ended since. */
bool store_take_login(struct store *store, struct login_result *result);

/* Bans or mutes a valid name, claimed or not, in place of any earlier ban or mute; 0 lifts it. It
 * covers every name of the same token account. Returns a serial, which counts up from 1. */
uint64_t store_set_sanction(struct store *store, enum sanction sanction, const char *name,
                            int64_t until_unix_s);

/* The serial of the last sanction that is on disk, with all before it. */
uint64_t store_sanctions_saved_through(struct store *store);

/* Waits until all that was asked has been done, or tried and failed. For lock-step. */
void store_wait(struct store *store);

/* False, with the cause, while writes are failing or stuck, or the database has gone. */
bool store_is_healthy(struct store *store, struct failure *failure);

void store_report(struct store *store, struct counter **counters);
