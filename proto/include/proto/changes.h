/* The layout of Frame.changes, as the server's writer and a client's reader both need it.
 * docs/protocol.md gives the grammar. */
#pragma once

#include <proto/bits.h>
#include <proto/motion.h>

enum detail_level {
    LEVEL_UNSEEN,
    LEVEL_NEAR,     /* adds health and combat */
    LEVEL_MIDDLE,   /* adds name and look */
    LEVEL_FAR,      /* kind and position */
    LEVEL_OVERVIEW, /* a spectator's, for what its focus doesn't see; moves as LEVEL_FAR */
};

/* In the order in which they are written. A frame's messages apply before SECTION_STATE. */
enum change_section {
    SECTION_ENTERS,
    SECTION_NEARER,
    SECTION_STATE,
    SECTION_FARTHER,
    SECTION_COUNT,
};

/* The Exp-Golomb order of each number. */
enum {
    ORDER_COUNT = 0,
    ORDER_GAP = 2,
    ORDER_ID = 10,
    ORDER_KIND = 1,
    ORDER_NAME_SIZE = 3,
    ORDER_LOOK = 2,
    ORDER_HEALTH = 7,
};

enum {
    LEVEL_BITS = 2,
    MAX_ENTITY_NAME_BYTES = 64,
    TURN_HEADING_STEP = 1024,
};

/* Levels 1 to 3 each have their own baselines, tolerance and turn step, at places 0 to 2. */
static inline uint32_t track_of_level(uint32_t level)
{
    return (level < LEVEL_FAR ? level : LEVEL_FAR) - 1;
}

static inline uint32_t digest_add(uint32_t digest, uint32_t value)
{
    return digest * 31 + value;
}

static inline uint32_t digest_add_entity(uint32_t digest, uint32_t id, uint32_t level,
                                         uint16_t fingerprint)
{
    return digest_add(digest_add(digest_add(digest, id), level), fingerprint);
}

/* ---- The movement in a record ---- */

/* What both ends know when it is read. */
struct motion_context {
    uint32_t tick;
    bool extrapolates;
    int32_t turn_step;
};

/* The shortest correction, for an entity that steers: a new start and heading at this tick. */
struct turn {
    struct spot shift; /* from the expected position, in turn steps */
    int32_t rotation;  /* in TURN_HEADING_STEPs */
};

enum motion_form {
    MOTION_UNCHANGED,
    MOTION_TURN,
    MOTION_RELATIVE,
    MOTION_WHOLE,
};

/* Where a client shows the entity at the context's tick. */
struct spot motion_expected(const struct motion *motion, const struct motion_context *context);

/* False, with nothing changed, when the result would be out of range. */
bool motion_apply_turn(struct motion *motion, struct turn turn,
                       const struct motion_context *context);

void motion_write_unchanged(struct bit_writer *writer);
void motion_write_turn(struct bit_writer *writer, struct turn turn);

/* Relative to `held`, or whole if that is NULL. */
void motion_write(struct bit_writer *writer, const struct motion *motion, const struct motion *held,
                  const struct motion_context *context);

/* Replaces the held `motion`. A value out of range fails the reader and changes nothing. */
enum motion_form motion_read(struct bit_reader *reader, struct motion *motion,
                             const struct motion_context *context);
