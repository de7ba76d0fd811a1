/* The admin port: an operator's HTTP requests, behind a bearer token. docs/admin.md lists them.
 * What changes the world goes there as a command, so that a recording holds it. */
#pragma once

#include <admin/options.h>

struct admin;

/* Reads the file of --admin-token: one line. The caller frees it. NULL on a failure. */
char *admin_read_token(const char *path, struct failure *failure);

struct admin *admin_open(const struct admin_options *options, struct failure *failure);

/* Once the store is closed: answers the requests that waited for it, such as /drain, and takes no
 * more. May run the event loop for a moment, to write those answers. */
void admin_stop(struct admin *admin, bool all_is_saved);

/* After the event loop's last turn. */
void admin_free(struct admin *admin);

struct address admin_address(const struct admin *admin);
