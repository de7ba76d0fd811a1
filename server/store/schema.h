/* The database's tables, their version, and the way up from each older one. */
#pragma once

#include <sqlite3.h>

#include <common/failure.h>

/* Whether the file is empty, or ours, whole and no newer than this program. Only reads it. */
bool schema_vet_file(const char *absolute_path, struct failure *failure);

/* Applies the migrations that the database lacks: all of them, or none. */
bool schema_migrate(sqlite3 *sqlite, struct failure *failure);

/* Writes the marks that say whose file this is, and its version. */
bool schema_stamp(sqlite3 *sqlite, struct failure *failure);
