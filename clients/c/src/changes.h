/* Reads the lists of Frame.changes into the table, and checks the promises that they make. */
#pragma once

#include "state.h"

/* False when the rest of the changes is not to be read. Leaves are only noted. */
bool sli_apply_section(struct sl_client *client, struct bit_reader *reader,
                       enum change_section section);

void sli_apply_leaves(struct sl_client *client);
