/* Encodes the body of a record: movement, name and look, and health. */
#pragma once

#include "record.h"

enum {
    EMPTY_BODY_BITS = MOTION_UNCHANGED_BITS + 1, /* all zero */
    MAX_BODY_BYTES = MAX_MOTION_BYTES + MAX_ENTITY_NAME_BYTES + (4 * MAX_NUMBER_BITS + 3 + 7) / 8,
};

struct body_shares record_body_pack(struct bit_packer *packer, const struct entities *entities,
                                    const struct record *record);
