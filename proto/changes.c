#include <proto/changes.h>

ALWAYS_INLINE void pack_point(struct bit_packer *packer, struct int_point point, uint32_t order)
{
    pack_signed(packer, point.x, order);
    pack_signed(packer, point.y, order);
}

/* Each function works on a copy of the packer, which its own stores cannot be suspected of
 * changing, and so stays in registers. */

void motion_pack_turn(struct bit_packer *packer, struct turn turn)
{
    struct bit_packer out = *packer;
    pack_bits(&out, 1, 1);
    pack_point(&out, turn.shift, ORDER_SHIFT);
    pack_signed(&out, turn.rotation, ORDER_ROTATION);
    *packer = out;
}

ALWAYS_INLINE void pack_course(struct bit_packer *out, struct motion motion, struct motion held)
{
    pack_bits(out, (uint32_t)motion.gait << 1 | (motion.speed != held.speed), GAIT_BITS + 1);
    if (motion.speed != held.speed)
        pack_number(out, motion.speed, ORDER_SPEED);
    if (motion.gait == MOTION_ALONG_LEG)
        pack_point(out, motion.leg, ORDER_LEG);
    else if (motion.heading == held.heading)
        pack_bits(out, 0, 1);
    else
        pack_bits(out, 1U << HEADING_BITS | motion.heading / MOTION_HEADING_STEP, 1 + HEADING_BITS);
}

/* `motion.start` is counted from where the client expects it. */
ALWAYS_INLINE void pack_baseline(struct bit_packer *packer, struct motion motion,
                                 struct motion held, uint32_t tick, bool whole)
{
    struct bit_packer out = *packer;
    pack_bits(&out, 1U << 1 | whole, 3);
    pack_number(&out, tick - motion.start_tick, ORDER_AGE);
    pack_point(&out, motion.start, whole ? ORDER_WHOLE_START : ORDER_RELATIVE_START);
    pack_course(&out, motion, held);
    *packer = out;
}

void motion_pack_relative(struct bit_packer *packer, const struct motion *motion,
                          const struct motion *held, const struct motion_context *context)
{
    struct int_point from = motion_expected_start(held, motion->start_tick, context);
    struct motion shifted = *motion;
    shifted.start = (struct int_point){motion->start.x - from.x, motion->start.y - from.y};
    pack_baseline(packer, shifted, *held, context->tick, false);
}

void motion_pack_whole(struct bit_packer *packer, const struct motion *motion, uint32_t tick)
{
    pack_baseline(packer, *motion, (struct motion){0}, tick, true);
}
