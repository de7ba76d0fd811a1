/* SQLite calls that fill in a failure. */
#pragma once

#include <sqlite3.h>

#include <common/failure.h>

/* Describes the connection's last error, and returns false. */
bool sqlite_failed(sqlite3 *sqlite, struct failure *failure);

bool sqlite_run_script(sqlite3 *sqlite, const char *script, struct failure *failure);

/* Ends a transaction: commits it if `succeeded`, else rolls it back. True when committed. */
bool sqlite_end_transaction(sqlite3 *sqlite, bool succeeded, struct failure *failure);
