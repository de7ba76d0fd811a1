/* The tables in PostgreSQL, their version, and the way up from each older one. */
#pragma once

#include <libpq-fe.h>

#include <common/failure.h>

/* Applies the migrations that the database lacks: all of them, or none. Refuses a database that is
 * newer, or that has another program's tables under our names. */
bool postgres_schema_migrate(PGconn *connection, struct failure *failure);
