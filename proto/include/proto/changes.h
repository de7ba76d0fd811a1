/* Writes the movement in a record of Frame.changes, which model/records.h reads. */
#pragma once

#include <proto/bits.h>
#include <proto/model/records.h>
#include <proto/motion.h>

void motion_write_unchanged(struct bit_writer *writer);
void motion_write_turn(struct bit_writer *writer, struct turn turn);

/* Relative to `held`, or whole if that is NULL. */
void motion_write(struct bit_writer *writer, const struct motion *motion, const struct motion *held,
                  const struct motion_context *context);
