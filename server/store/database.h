/* The SQLite connection and every statement run on it. One thread at a time may use it. */
#pragma once

#include <sodium.h>

#include <common/failure.h>
#include <store/store.h>

#include "changes.h"

struct credentials {
    char *name, *name_fold;
    uint8_t key_hash[crypto_generichash_BYTES];
};

struct database;

struct database *database_open(const char *path, struct failure *failure);
void database_close(struct database *database);

/* The caller frees them with sl__guilds__free_unpacked(). */
Sl__Guilds *database_read_guilds(struct database *database, struct failure *failure);

bool database_has_account(struct database *database, const struct credentials *credentials);

/* One transaction, on disk when this returns true. Of two accounts with one name, the first wins.
 * With nothing to write it still writes, which shows whether the disk works. */
bool database_write(struct database *database, const struct changes *changes,
                    const struct credentials *const *new_accounts, size_t new_account_count,
                    struct failure *failure);

/* Checks the key, and gives the player as if `unwritten` had been written. */
enum login_outcome database_log_in(struct database *database, const struct credentials *credentials,
                                   const struct changes *unwritten, Sl__PlayerRecord **player,
                                   struct failure *failure);
