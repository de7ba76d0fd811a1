/* Connecting to PostgreSQL as the one server that may use a database. */
#pragma once

#include <stdint.h>

#include <libpq-fe.h>

#include <common/failure.h>

/* With a `node_id` of 0, this is a server's start: it migrates the tables, and gets a new id. With
 * that id it is a reconnection, which fails if another server has started since. No failure quotes
 * the URL's password. */
PGconn *postgres_session_open(const char *url, int64_t *node_id, struct failure *failure);
