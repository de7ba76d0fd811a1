/* A player as a value: all that goes to the store, and comes back at a login. */
#pragma once

#include <game/statuses.h>

struct saved_value {
    uint32_t index; /* in the table of properties */
    union property_value value;
};

/* What is stored for a player, as plain values that the caller owns. */
struct player_record {
    struct social_record social;   /* its id and name too */
    bool is_new;                   /* then it has no place or health */
    const struct scene_plan *plan; /* NULL when its scene no longer exists */
    const struct vec2 *position;   /* NULL for one of the scene's spawns */
    struct place way_back;
    uint16_t heading;
    uint32_t hp, look;

    const struct saved_value *values;
    size_t value_count;
    const struct status_time *statuses;
    size_t status_count;
    struct bytes undeclared_values;

    /* Only in a cluster. */
    uint32_t party_id;
    bool is_handed_over; /* so this is no login */
    bool is_travelling;  /* into `plan`, so it gets a copy of one that is instanced */
};
