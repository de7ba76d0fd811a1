/* What a client must send with a request that a script handles. */
#pragma once

#include <stddef.h>

#include <sim/property.h>

enum {
    MAX_REQUEST_VALUES = 16
};

struct request_type {
    enum property_type types[MAX_REQUEST_VALUES];
    size_t count;
};
