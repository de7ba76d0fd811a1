/* The part of an entity that is replicated to clients. It is plain data, which sync reads. */
#pragma once

#include <aoi/aoi.h>

#include <common/geometry.h>
#include <sim/property.h>

#define NO_SLOT UINT32_MAX

enum {
    MAX_VIEW_LEVELS = 3,
    WORD_BITS = 64, /* of a set of slots with a bit for each */

    /* A steady stride is `speed_m_s` for one tick, straight toward `destination`. After this many
     * in a row, rounding has put the entity no farther than this from where that predicts. */
    MAX_STEADY_STRIDES = 64,
    MAX_STEADY_ERROR_MM = 5,
};

struct view_radii {
    float radii_m[MAX_VIEW_LEVELS]; /* nearest first */
    uint32_t level_count;
    float margin_m;
};

/* Bits of `entity_state.dirty`. */
#define DIRTY_PROPERTIES(audience) (1U << (audience))
enum {
    DIRTY_MOVE_ACK =
        DIRTY_PROPERTIES(AUDIENCE_FAR + 1), /* `acked_move`, or what moves start from */
    FIRST_GAME_DIRTY_BIT = DIRTY_MOVE_ACK << 1,
};

struct stored_property {
    uint32_t index; /* in the table of properties */
    uint32_t changed_tick;
    union property_value value;
    double regen_remainder; /* what an integer has gained toward its next whole step */
};

/* An entity's stay in one scene. Leaving the scene ends that, and entering one starts another, with
 * the same id in a new slot. */
struct entity_state {
    const char *name;
    uint32_t id;            /* on the wire; never 0 */
    uint32_t player_id;     /* 0 unless a client controls it */
    uint32_t scene_index;   /* of an open scene */
    uint32_t waiting_moves; /* how many of a client's moves are buffered */
    struct view_radii view; /* no levels for one that sees nothing */
    uint8_t kind;           /* an EntityKind of the protocol */

    /* The values that are off their default, and for one tick those that went back to it, in order
     * of index. */
    struct stored_property *properties;
    size_t property_count;

    /* The rest is read often, and so lies together. */
    uint32_t serial; /* tells this stay from others that had the slot; never 0 */
    uint16_t dirty;  /* what changed in this tick, of the things that have a bit */
    bool removed;    /* in this tick; it stays readable, and its slot unused, until the next */

    /* The protocol has a fixed place for these three. The game gives them their meaning. */
    uint32_t look;
    uint32_t hp, max_hp;

    uint16_t heading;     /* where it faces */
    bool has_destination; /* it walks straight there, and then stops or turns */
    float speed_m_s;      /* 0 while it stands */
    struct vec2 destination;

    /* A steady stride touches nothing above this. */
    uint32_t slot;        /* small and dense, for parallel arrays; also its user value in the AOI */
    uint32_t acked_move;  /* the sequence number of the last `move` applied or dropped */
    float walk_speed_m_s; /* how fast it goes when it walks; 0 while it cannot */
    struct vec2 position;
    aoi_handle aoi_handle;
};

struct slot_list {
    const uint32_t *slots;
    size_t count;
};
