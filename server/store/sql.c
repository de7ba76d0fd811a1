#include "sql.h"

#include <string.h>

bool sql_failed(sqlite3 *sqlite, struct failure *failure)
{
    int code = sqlite3_errcode(sqlite), system_error = sqlite3_system_errno(sqlite);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_error)
        return failed(failure, "%s (%s)", sqlite3_errmsg(sqlite), strerror(system_error));
    return failed(failure, "%s", sqlite3_errmsg(sqlite));
}

bool sql_run(sqlite3 *sqlite, const char *script, struct failure *failure)
{
    return sqlite3_exec(sqlite, script, NULL, NULL, NULL) == SQLITE_OK ||
           sql_failed(sqlite, failure);
}

bool sql_end_transaction(sqlite3 *sqlite, bool succeeded, struct failure *failure)
{
    if (succeeded && sql_run(sqlite, "COMMIT", failure))
        return true;
    /* After some errors SQLite has rolled back by itself, and this does nothing. */
    sqlite3_exec(sqlite, "ROLLBACK", NULL, NULL, NULL);
    return false;
}
