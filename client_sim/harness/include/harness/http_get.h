/* A JSON document from a server's HTTP port. */
#pragma once

#include <jansson.h>

#include <common/address.h>
#include <common/failure.h>

/* Blocks until it has come. The caller owns it. NULL on a failure. */
json_t *http_get_json(const struct address *server, const char *path, struct failure *failure);
