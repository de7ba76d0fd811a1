/* The tables in SQLite, their version, and the way up from each older one. */
#pragma once

#include <sqlite3.h>

#include <common/failure.h>

/* Opens a file only to read it, if it is empty, or ours, whole and no newer than this program. */
sqlite3 *sqlite_schema_open_vetted(const char *absolute_path, struct failure *failure);

/* Applies the migrations that the database lacks: all of them, or none. */
bool sqlite_schema_migrate(sqlite3 *sqlite, struct failure *failure);

/* Writes the marks that say whose file this is, and its version. */
bool sqlite_schema_stamp(sqlite3 *sqlite, struct failure *failure);
