/* The database as the store's thread uses it, whichever kind it is. */
#pragma once

#include "changes.h"
#include "logins.h"
#include <store/sql.h>

struct database {
    struct sql *sql;
    uint32_t *epochs;           /* by player id, as loaded; only in a shared database */
    uint64_t fenced_save_count; /* left unwritten because the player was no longer ours */
};

/* With a `node_id`, as that node of a cluster. */
bool database_open(struct database *database, const char *location, int64_t node_id,
                   struct failure *failure);
void database_close(struct database *database);

/* The caller frees them with sl__guilds__free_unpacked(). */
Sl__Guilds *database_read_guilds(struct database *database, struct failure *failure);

/* See logins_decide(). It also notes each accepted player's epoch, which its saves must match. */
void database_decide_logins(struct database *database, const struct changes *unwritten,
                            struct login *logins, size_t login_count);

/* Writes the changes and the logins' needs in one transaction, which is on disk when this returns
 * true. With nothing to write it still writes, which shows whether the disk works. */
bool database_write(struct database *database, const struct changes *changes, struct login *logins,
                    size_t login_count, struct failure *failure);

/* If the database's file has gone from its place, saves all that it held, with these changes, to a
 * new file, logs where, and returns true. */
bool database_rescue(struct database *database, const struct changes *unwritten);

/* Sends one of database_write()'s statements. It does nothing if either player is missing. */
void database_send_friendship(struct sql *sql, const struct friendship_change *friendship);
