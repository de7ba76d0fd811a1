/* SQLite calls that fill in a failure. */
#pragma once

#include <sqlite3.h>

#include <common/failure.h>

/* Describes the connection's last error, and returns false. */
bool sql_failed(sqlite3 *sqlite, struct failure *failure);

bool sql_run(sqlite3 *sqlite, const char *script, struct failure *failure);

/* Ends a transaction: commits it if `succeeded`, else rolls it back. True when committed. */
bool sql_end_transaction(sqlite3 *sqlite, bool succeeded, struct failure *failure);
