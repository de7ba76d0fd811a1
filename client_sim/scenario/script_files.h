/* The Lua files of a scenario: reading them, and handing them to its server. */
#pragma once

#include "stage.h"

/* Gives each of the scenario's script files its source, and with `world` adds the data folder's.
 * Reports one that cannot be read. */
bool script_files_read(struct scenario *scenario, const char *data_folder, FILE *report);

/* Writes those that run from the start into the folder's scripts/. */
bool script_files_write(const struct scenario *scenario, const char *folder,
                        struct failure *failure);

bool act_reload(struct stage *stage, const struct statement *statement);
