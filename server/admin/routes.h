/* What each request on the admin port does. */
#pragma once

#include <admin/arguments.h>

#include "state.h"

struct route {
    const char *path;
    enum evhttp_cmd_type method;
    unsigned argument_keys;
    void (*serve)(struct admin *, struct evhttp_request *, const struct arguments *);
};

/* NULL for a path that is none. */
const struct route *route_find(const char *path);
