/* libpq calls that fill in a failure. They are not for a connection in pipeline mode. */
#pragma once

#include <stdint.h>

#include <libpq-fe.h>

#include <common/failure.h>

/* Describes a result's error or, without one, the connection's, in one line. Returns false. */
bool postgres_failed(const PGconn *connection, const PGresult *result, struct failure *failure);

/* Runs statements. Unless it is NULL, `number` gets the first value that the last one gives. */
bool postgres_run_script(PGconn *connection, const char *script, int64_t *number,
                         struct failure *failure);
