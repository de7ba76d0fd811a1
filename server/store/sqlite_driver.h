/* SQLite behind sql.h. */
#pragma once

#include <store/sql.h>

/* Takes ":memory:" too. Creates or migrates the tables, and locks out other servers. */
struct sql *sqlite_driver_open(const char *path, struct failure *failure);

/* Opens a temporary copy of a file that no server is using, in the latest format. */
struct sql *sqlite_driver_open_copy(const char *path, struct failure *failure);

/* A file that was moved or deleted can still be read and written through its open connection.
 * This lets batches do so. False if the connection is not to such a file. */
bool sqlite_driver_begin_rescue(struct sql *sql);

/* Copies the database to a new file, and returns its path for the caller to free, or NULL. */
char *sqlite_driver_finish_rescue(struct sql *sql, struct failure *failure);
