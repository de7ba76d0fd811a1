/* The columns of npcs.csv. */
#include "tables.h"

#define ROW struct npc_type

static const struct field fields[] = {
    NAME_FIELD(name),
    TEXT_FIELD("greeting", greeting, text_field, MAX_GREETING_BYTES),
    FLOAT_FIELD("speed", speed_m_s, "m/s", 0, MAX_SPEED_M_S, 1.5),
    WHOLE_FIELD("look", look, NULL, 0, MAX_AMOUNT, 0),
};

const struct layout npc_layout = {"npcs.csv", "NPC", fields, COUNT_OF(fields),
                                  .row_bytes = sizeof(ROW)};
