/* Connecting to PostgreSQL as a lone server, or as a node of a cluster. The two exclude each other.
 */
#pragma once

#include <stdint.h>

#include <libpq-fe.h>

#include <common/failure.h>

/* With a `node_id` of 0, this is a server's start: it migrates the tables, and gets a new id. With
 * that id it is a reconnection, which for a lone server fails if another has started since. No
 * failure quotes the URL's password. */
PGconn *postgres_session_open(const char *url, bool is_node, int64_t *node_id,
                              struct failure *failure);
