/* Writes the movement in a record of Frame.changes, which model/records.h reads. */
#pragma once

#include <proto/bit_packer.h>
#include <proto/model/records.h>
#include <proto/motion.h>

enum {
    MOTION_UNCHANGED_BITS = 2, /* all zero */
    MAX_NUMBER_BITS = 65,
    MAX_MOTION_BYTES = (6 * MAX_NUMBER_BITS + 16 + 7) / 8, /* six numbers, and a few flags */
};

void motion_pack_turn(struct bit_packer *packer, struct turn turn);

/* Relative to `held`. */
void motion_pack_relative(struct bit_packer *packer, const struct motion *motion,
                          const struct motion *held, const struct motion_context *context);
void motion_pack_whole(struct bit_packer *packer, const struct motion *motion, uint32_t tick);
