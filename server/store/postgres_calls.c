#include "postgres_calls.h"

#include <stdlib.h>
#include <string.h>

bool postgres_failed(const PGconn *connection, const PGresult *result, struct failure *failure)
{
    /* The lines after the first are hints, or quote the rows that were being written. */
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!message)
        message = PQerrorMessage(connection);
    return failed(failure, "%.*s", (int)strcspn(message, "\n"), message);
}

bool postgres_run_script(PGconn *connection, const char *script, int64_t *number,
                         struct failure *failure)
{
    PGresult *result = PQexec(connection, script);
    ExecStatusType status = PQresultStatus(result);
    bool succeeded = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK ||
                     postgres_failed(connection, result, failure);
    if (number)
        *number = PQntuples(result) ? strtoll(PQgetvalue(result, 0, 0), NULL, 10) : 0;
    PQclear(result);
    return succeeded;
}
