/* Moving from SQLite to PostgreSQL. */
#pragma once

#include <stdint.h>

#include <common/failure.h>

struct import_counts {
    uint64_t players, friendships, sanctions;
};

/* Copies a SQLite file of any format into a PostgreSQL database that has no players: all of it, or
 * nothing. The file stays as it is. */
bool store_import(const char *sqlite_path, const char *postgres_url, struct import_counts *counts,
                  struct failure *failure);
