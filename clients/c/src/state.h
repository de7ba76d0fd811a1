/* Everything that a client holds. Names that begin with sli_ are internal to the library. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include <proto/model/records.h>
#include <proto/model/step.h>
#include <sightline/client.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    MAX_PENDING_MOVES = 64,
    MAX_ERROR_BYTES = 120,
};

/* Welcome.movement. */
enum movement_mode {
    MOVEMENT_EXTRAPOLATED,
    MOVEMENT_HELD,
    MOVEMENT_FULL_IN_VIEW,
    MOVEMENT_FULL_IN_SCENE,
};

struct buffer {
    uint8_t *bytes;
    size_t size, capacity;
};

/* The movement mode says which. */
union movement {
    struct motion baseline;
    struct sl_pose full;
};

/* What is left of a correction, as of `at_ms`. It fades, so that the drawn position never jumps. */
struct blend {
    double x, y, at_ms;
};

struct held_value {
    uint32_t property_id;
    struct sl_value value; /* owns its text, if it is of that type */
};

/* The stretch that sl_client_pose() is drawing. */
struct drawn_tick {
    uint32_t tick; /* 0 before the first */
    struct sl_point from, to;
};

/* What most entities never need. */
struct entity_extras {
    struct buffer values;   /* of struct held_value: those that the server has set */
    struct buffer statuses; /* of struct sl_active_status */
    struct drawn_tick drawn;
};

struct entity {
    struct sl_entity shown; /* first, so that a pointer to it is one to the whole */
    union movement movement;
    bool has_movement, has_health;
    struct entity_extras *extras;
};

struct index_slot {
    uint32_t id, place_plus_1;
};

/* The protocol's table, and a hash index of it by id. */
struct table {
    struct entity *entities;
    uint32_t count, capacity;
    struct index_slot *slots; /* twice `capacity`, which is a power of two */
    struct buffer leaving;    /* of uint32_t: places, ascending */
};

struct game {
    struct sl_welcome welcome;
    uint32_t movement; /* a movement_mode */
    uint32_t turn_steps[LEVEL_FAR];
    struct sl_skill *skills;
    struct sl_property *properties;
    struct sl_status *statuses;
    const char **scene_names;
    char *text; /* that all of these point into */
};

/* An origin is the local time at which a frame of tick 0 would have arrived. */
struct clock {
    bool is_set;
    double origin_ms, origin_at_ms; /* the one in use, which follows the target gradually */
    double target_origin_ms;
    bool has_pinged;
    double pinged_at_ms;
};

struct pending_move {
    uint16_t direction, throttle;
};

struct prediction {
    bool has_ack; /* in this scene */
    struct wall_grid grid;
    struct int_point position; /* after every move sent */
    uint32_t stride, waiting;
    uint32_t sequence; /* of the last move sent; a pending one is at its own, modulo the size */
    struct pending_move pending[MAX_PENDING_MOVES];
    bool last_move_walked;
    uint16_t last_facing;
    struct blend blend;

    /* The input, and how much of it has gone into the move that is being gathered. */
    bool is_steered;
    double input_x, input_y;
    uint16_t facing;
    double gathered_x, gathered_y, gathered_share;
    double now_ms;
};

struct queued_event {
    struct sl_event event;
    void *storage; /* of its bytes and text */
};

struct sl_client {
    struct sl_options options;
    struct sl_stats stats;
    bool has_welcome, has_scene, has_view, has_bye;
    bool is_broken;    /* the stream cannot be read any further */
    bool skips_others; /* own_entity_only, in a scene whose first entity is the player's own */
    struct sl_scene scene;
    struct table table;
    struct clock clock;
    struct game game;
    struct buffer input; /* the start of a frame that is still on its way */
    struct buffer output;

    struct buffer events; /* of struct queued_event */
    size_t polled_count;
    struct queued_event polled;

    struct sl_view view;
    char *scene_text;
    struct prediction prediction;
    char error[MAX_ERROR_BYTES];
};

static inline bool gets_full_states(const struct sl_client *client)
{
    return client->game.movement >= MOVEMENT_FULL_IN_VIEW;
}

static inline struct motion_context context_at(const struct sl_client *client, uint32_t level,
                                               uint32_t tick)
{
    return (struct motion_context){
        .tick = tick,
        .extrapolates = client->game.movement == MOVEMENT_EXTRAPOLATED,
        .turn_step = (int32_t)client->game.turn_steps[track_of_level(level)],
    };
}

static inline double tick_ms(const struct sl_client *client)
{
    return 1000.0 / client->game.welcome.tick_hz;
}
