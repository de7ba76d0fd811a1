#include "sqlite_calls.h"

#include <string.h>

bool sqlite_failed(sqlite3 *sqlite, struct failure *failure)
{
    int code = sqlite3_errcode(sqlite), system_error = sqlite3_system_errno(sqlite);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_error)
        return failed(failure, "%s (%s)", sqlite3_errmsg(sqlite), strerror(system_error));
    return failed(failure, "%s", sqlite3_errmsg(sqlite));
}

bool sqlite_run_script(sqlite3 *sqlite, const char *script, struct failure *failure)
{
    return sqlite3_exec(sqlite, script, NULL, NULL, NULL) == SQLITE_OK ||
           sqlite_failed(sqlite, failure);
}

bool sqlite_end_transaction(sqlite3 *sqlite, bool succeeded, struct failure *failure)
{
    if (succeeded && sqlite_run_script(sqlite, "COMMIT", failure))
        return true;
    /* After some errors SQLite has rolled back by itself, and this does nothing. */
    sqlite3_exec(sqlite, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
