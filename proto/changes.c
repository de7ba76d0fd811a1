#include <proto/changes.h>

/* A whole baseline is written as if relative to this one. */
static const struct motion NO_MOTION;

static void write_point(struct bit_writer *writer, struct int_point point, uint32_t order)
{
    bits_write_signed(writer, point.x, order);
    bits_write_signed(writer, point.y, order);
}

void motion_write_unchanged(struct bit_writer *writer)
{
    bits_write(writer, 0, 2);
}

void motion_write_turn(struct bit_writer *writer, struct turn turn)
{
    bits_write(writer, 1, 1);
    write_point(writer, turn.shift, ORDER_SHIFT);
    bits_write_signed(writer, turn.rotation, ORDER_ROTATION);
}

static void write_course(struct bit_writer *writer, const struct motion *motion,
                         const struct motion *held)
{
    bits_write(writer, motion->gait, GAIT_BITS);
    bits_write(writer, motion->speed != held->speed, 1);
    if (motion->speed != held->speed)
        bits_write_number(writer, motion->speed, ORDER_SPEED);
    if (motion->gait == MOTION_ALONG_LEG) {
        write_point(writer, motion->leg, ORDER_LEG);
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
    struct int_point from = motion_expected_start(held, motion->start_tick, context);
    bits_write(writer, 1, 2);
    bits_write(writer, whole, 1);
    bits_write_number(writer, context->tick - motion->start_tick, ORDER_AGE);
    write_point(writer, (struct int_point){motion->start.x - from.x, motion->start.y - from.y},
                whole ? ORDER_WHOLE_START : ORDER_RELATIVE_START);
    write_course(writer, motion, held);
}
