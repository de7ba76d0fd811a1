/* PostgreSQL behind sql.h. A connection that is lost is made again by the next batch. */
#pragma once

#include <store/sql.h>

bool is_postgres_url(const char *location);

/* For a lone server: creates or migrates the tables, and locks out every other server. */
struct sql *postgres_open(const char *url, struct failure *failure);

/* For a node of a cluster, which locks out only lone servers. Its first connection passes a
 * `node_id` of 0, migrates the tables and is given an id. Its others pass that id. */
struct sql *postgres_open_as_node(const char *url, int64_t node_id, struct failure *failure);
