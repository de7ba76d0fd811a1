/* PostgreSQL behind sql.h. A connection that is lost is made again by the next batch. */
#pragma once

#include "sql.h"

bool is_postgres_url(const char *location);

/* Creates or migrates the tables, and locks out other servers. */
struct sql *postgres_driver_open(const char *url, struct failure *failure);
