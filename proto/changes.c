#include <proto/changes.h>

#include <stdlib.h>

enum {
    ORDER_SHIFT = 1,
    ORDER_ROTATION = 3,
    ORDER_AGE = 1,
    ORDER_RELATIVE_START = 2,
    ORDER_WHOLE_START = 15,
    ORDER_SPEED = 12,
    ORDER_LEG = 10,
    GAIT_BITS = 2,
    HEADING_BITS = 12,
};

/* A whole baseline is written as if relative to this one. */
static const struct motion NO_MOTION;

struct spot motion_expected(const struct motion *motion, const struct motion_context *context)
{
    return context->extrapolates ? motion_position(motion, context->tick) : motion->start;
}

static bool shift_spot(struct spot *spot, struct spot shift, int64_t step, int64_t limit)
{
    int64_t x = spot->x + shift.x * step, y = spot->y + shift.y * step;
    if (llabs(x) > limit || llabs(y) > limit)
        return false;
    *spot = (struct spot){(int32_t)x, (int32_t)y};
    return true;
}

bool motion_apply_turn(struct motion *motion, struct turn turn,
                       const struct motion_context *context)
{
    struct spot start = motion_expected(motion, context);
    if (motion->gait != GAIT_HEADING ||
        !shift_spot(&start, turn.shift, context->turn_step, MOTION_MAX_COORDINATE))
        return false;
    motion->start_tick = context->tick;
    motion->start = start;
    motion->heading = (uint16_t)(motion->heading + (uint32_t)turn.rotation * TURN_HEADING_STEP);
    return true;
}

/* Where the old baseline was when the new one starts. */
static struct spot expected_start(const struct motion *held, uint32_t start_tick,
                                  const struct motion_context *context)
{
    struct motion_context then = {.tick = start_tick, .extrapolates = context->extrapolates};
    return motion_expected(held, &then);
}

/* ---- Writing ---- */

static void write_spot(struct bit_writer *writer, struct spot spot, uint32_t order)
{
    bits_write_signed(writer, spot.x, order);
    bits_write_signed(writer, spot.y, order);
}

void motion_write_unchanged(struct bit_writer *writer)
{
    bits_write(writer, 0, 2);
}

void motion_write_turn(struct bit_writer *writer, struct turn turn)
{
    bits_write(writer, 1, 1);
    write_spot(writer, turn.shift, ORDER_SHIFT);
    bits_write_signed(writer, turn.rotation, ORDER_ROTATION);
}

static void write_course(struct bit_writer *writer, const struct motion *motion,
                         const struct motion *held)
{
    bits_write(writer, motion->gait, GAIT_BITS);
    bits_write(writer, motion->speed != held->speed, 1);
    if (motion->speed != held->speed)
        bits_write_number(writer, motion->speed, ORDER_SPEED);
    if (motion->gait == GAIT_DESTINATION) {
        write_spot(writer, motion->leg, ORDER_LEG);
        return;
    }
    bits_write(writer, motion->heading != held->heading, 1);
    if (motion->heading != held->heading)
        bits_write(writer, motion->heading / MOTION_HEADING_STEP, HEADING_BITS);
}

void motion_write(struct bit_writer *writer, const struct motion *motion, const struct motion *held,
                  const struct motion_context *context)
{
    bool whole = !held;
    if (whole)
        held = &NO_MOTION;
    struct spot from = expected_start(held, motion->start_tick, context);
    bits_write(writer, 1, 2);
    bits_write(writer, whole, 1);
    bits_write_number(writer, context->tick - motion->start_tick, ORDER_AGE);
    write_spot(writer, (struct spot){motion->start.x - from.x, motion->start.y - from.y},
               whole ? ORDER_WHOLE_START : ORDER_RELATIVE_START);
    write_course(writer, motion, held);
}

/* ---- Reading ---- */

static struct spot read_spot(struct bit_reader *reader, uint32_t order)
{
    int32_t x = bits_read_signed(reader, order);
    return (struct spot){x, bits_read_signed(reader, order)};
}

static bool read_turn(struct bit_reader *reader, struct motion *motion,
                      const struct motion_context *context)
{
    struct turn turn = {.shift = read_spot(reader, ORDER_SHIFT)};
    turn.rotation = bits_read_signed(reader, ORDER_ROTATION);
    return !reader->failed && motion_apply_turn(motion, turn, context);
}

static bool read_course(struct bit_reader *reader, struct motion *motion, const struct motion *held)
{
    motion->gait = (uint8_t)bits_read(reader, GAIT_BITS);
    motion->speed = bits_read(reader, 1) ? bits_read_number(reader, ORDER_SPEED) : held->speed;
    if (motion->gait > GAIT_DESTINATION || motion->speed > MOTION_MAX_SPEED)
        return false;
    if (motion->gait == GAIT_DESTINATION)
        return shift_spot(&motion->leg, read_spot(reader, ORDER_LEG), 1, MOTION_MAX_LEG);
    motion->heading = bits_read(reader, 1)
                          ? (uint16_t)(bits_read(reader, HEADING_BITS) * MOTION_HEADING_STEP)
                          : held->heading;
    return true;
}

static bool read_baseline(struct bit_reader *reader, struct motion *motion, bool whole,
                          const struct motion_context *context)
{
    const struct motion *held = whole ? &NO_MOTION : motion;
    uint32_t age = bits_read_number(reader, ORDER_AGE);
    if (age > context->tick)
        return false;
    struct motion next = {.start_tick = context->tick - age};
    next.start = expected_start(held, next.start_tick, context);
    struct spot shift = read_spot(reader, whole ? ORDER_WHOLE_START : ORDER_RELATIVE_START);
    if (!shift_spot(&next.start, shift, 1, MOTION_MAX_COORDINATE) ||
        !read_course(reader, &next, held) || reader->failed)
        return false;
    *motion = next;
    return true;
}

enum motion_form motion_read(struct bit_reader *reader, struct motion *motion,
                             const struct motion_context *context)
{
    if (bits_read(reader, 1)) {
        reader->failed = !read_turn(reader, motion, context);
        return MOTION_TURN;
    }
    if (!bits_read(reader, 1))
        return MOTION_UNCHANGED;
    bool whole = bits_read(reader, 1);
    reader->failed = !read_baseline(reader, motion, whole, context);
    return whole ? MOTION_WHOLE : MOTION_RELATIVE;
}
