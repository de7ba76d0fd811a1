/* Numbers, points and values as messages carry them, checked on their way into the game. */
#pragma once

#include <common/geometry.h>
#include <proto/game.pb-c.h>
#include <sim/property.h>

/* From 0 to 1,000,000: far beyond any map, and small enough that its square is a finite float. */
bool is_distance(float metres);

/* False for a missing point, NaN or infinity. One absurdly far is drawn in toward the origin. */
bool read_point(const Sl__Point *message, struct vec2 *point);

/* Room for the text of a value. */
struct value_text {
    char text[MAX_PROPERTY_TEXT_BYTES + 1];
};

/* False unless the value is of that type. An integer does for a float, and so does a whole float
 * for an integer. Text must be UTF-8 with no NUL, and is copied into `room`. */
bool read_value(const Sl__Value *message, enum property_type type, union property_value *value,
                struct value_text *room);
