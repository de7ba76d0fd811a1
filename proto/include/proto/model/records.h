/* The layout of Frame.changes, and the reader of the movement in one of its records.
 * docs/protocol.md gives the grammar. */
#pragma once

#include <stdlib.h>

#include <proto/model/baseline.h>
#include <proto/model/bit_reader.h>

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
    ORDER_SHIFT = 1,
    ORDER_ROTATION = 3,
    ORDER_AGE = 1,
    ORDER_RELATIVE_START = 2,
    ORDER_WHOLE_START = 15,
    ORDER_SPEED = 12,
    ORDER_LEG = 10,
};

enum {
    LEVEL_BITS = 2,
    GAIT_BITS = 2,
    HEADING_BITS = 12,
    MAX_ENTITY_NAME_BYTES = 64,
    TURN_HEADING_STEP = 1024,
};

/* Levels 1 to 3 each have their own baselines, tolerance and turn step, at places 0 to 2. */
static inline uint32_t track_of_level(uint32_t level)
{
    return (level < LEVEL_FAR ? level : LEVEL_FAR) - 1;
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
    struct int_point shift; /* from the expected position, in turn steps */
    int32_t rotation;       /* in TURN_HEADING_STEPs */
};

enum motion_form {
    MOTION_UNCHANGED,
    MOTION_TURN,
    MOTION_RELATIVE,
    MOTION_WHOLE,
};

/* Where a client shows the entity at the context's tick. */
static inline struct int_point motion_expected(const struct motion *motion,
                                               const struct motion_context *context)
{
    return context->extrapolates ? motion_position(motion, context->tick) : motion->start;
}

static inline bool motion_shift_point(struct int_point *point, struct int_point shift, int64_t step,
                                      int64_t limit)
{
    int64_t x = point->x + shift.x * step, y = point->y + shift.y * step;
    if (llabs(x) > limit || llabs(y) > limit)
        return false;
    *point = (struct int_point){(int32_t)x, (int32_t)y};
    return true;
}

/* False, with nothing changed, when the result would be out of range. */
static inline bool motion_apply_turn(struct motion *motion, struct turn turn,
                                     const struct motion_context *context)
{
    struct int_point start = motion_expected(motion, context);
    if (motion->gait != MOTION_ALONG_HEADING ||
        !motion_shift_point(&start, turn.shift, context->turn_step, MOTION_MAX_COORDINATE))
        return false;
    motion->start_tick = context->tick;
    motion->start = start;
    motion->heading = (uint16_t)(motion->heading + (uint32_t)turn.rotation * TURN_HEADING_STEP);
    return true;
}

/* Where the old baseline was when the new one starts. */
static inline struct int_point motion_expected_start(const struct motion *held, uint32_t start_tick,
                                                     const struct motion_context *context)
{
    struct motion_context then = {.tick = start_tick, .extrapolates = context->extrapolates};
    return motion_expected(held, &then);
}

static inline struct int_point motion_read_point(struct bit_reader *reader, uint32_t order)
{
    int32_t x = bits_read_signed(reader, order);
    return (struct int_point){x, bits_read_signed(reader, order)};
}

static inline bool motion_read_turn(struct bit_reader *reader, struct motion *motion,
                                    const struct motion_context *context)
{
    struct turn turn = {.shift = motion_read_point(reader, ORDER_SHIFT)};
    turn.rotation = bits_read_signed(reader, ORDER_ROTATION);
    return !reader->failed && motion_apply_turn(motion, turn, context);
}

static inline bool motion_read_course(struct bit_reader *reader, struct motion *motion,
                                      const struct motion *held)
{
    motion->gait = (uint8_t)bits_read(reader, GAIT_BITS);
    motion->speed = bits_read(reader, 1) ? bits_read_number(reader, ORDER_SPEED) : held->speed;
    if (motion->gait > MOTION_ALONG_LEG || motion->speed > MOTION_MAX_SPEED)
        return false;
    if (motion->gait == MOTION_ALONG_LEG)
        return motion_shift_point(&motion->leg, motion_read_point(reader, ORDER_LEG), 1,
                                  MOTION_MAX_LEG);
    motion->heading = bits_read(reader, 1)
                          ? (uint16_t)(bits_read(reader, HEADING_BITS) * MOTION_HEADING_STEP)
                          : held->heading;
    return true;
}

static inline bool motion_read_baseline(struct bit_reader *reader, struct motion *motion,
                                        bool whole, const struct motion_context *context)
{
    const struct motion *held = whole ? &(const struct motion){0} : motion;
    uint32_t age = bits_read_number(reader, ORDER_AGE);
    if (age > context->tick)
        return false;
    struct motion next = {.start_tick = context->tick - age};
    next.start = motion_expected_start(held, next.start_tick, context);
    struct int_point shift =
        motion_read_point(reader, whole ? ORDER_WHOLE_START : ORDER_RELATIVE_START);
    if (!motion_shift_point(&next.start, shift, 1, MOTION_MAX_COORDINATE) ||
        !motion_read_course(reader, &next, held) || reader->failed)
        return false;
    *motion = next;
    return true;
}

/* Replaces the held `motion`. A value out of range fails the reader and changes nothing. */
static inline enum motion_form motion_read(struct bit_reader *reader, struct motion *motion,
                                           const struct motion_context *context)
{
    if (bits_read(reader, 1)) {
        reader->failed = !motion_read_turn(reader, motion, context);
        return MOTION_TURN;
    }
    if (!bits_read(reader, 1))
        return MOTION_UNCHANGED;
    bool whole = bits_read(reader, 1);
    reader->failed = !motion_read_baseline(reader, motion, whole, context);
    return whole ? MOTION_WHOLE : MOTION_RELATIVE;
}
