/* How a game declares a value that any entity can have. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_PROPERTIES = 1024,
    MAX_PROPERTY_TEXT_BYTES = 256
};

/* Up to here a double holds every integer, so Lua, JavaScript and JSON all agree on the value. */
#define MAX_PROPERTY_INTEGER (INT64_C(1) << 53)

enum property_type {
    PROPERTY_INT,
    PROPERTY_FLOAT,
    PROPERTY_BOOL,
    PROPERTY_TEXT,
};

union property_value {
    int64_t integer; /* a bool too, as 0 or 1 */
    double number;
    const char *text; /* never NULL */
};

/* Who is sent a property. Each audience holds those before it. */
enum audience {
    AUDIENCE_SERVER,
    AUDIENCE_OWNER,
    AUDIENCE_NEAR,
    AUDIENCE_MIDDLE,
    AUDIENCE_FAR,
};

/* A row of the table of properties. Its id is its place there. */
struct property {
    const char *name; /* ASCII letters, digits and '_', so it works as a Lua field */
    enum property_type type;
    enum audience audience;
    union property_value default_value;
    double max;
    double regen_per_s; /* only for a number; negative drains it */
    bool has_max;       /* then the value is held between 0 and `max`; only for a number */
    bool is_saved;
};
