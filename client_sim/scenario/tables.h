/* A scenario's definitions as a data folder, and the server's complaints about them as its own. */
#pragma once

#include "script.h"

/* Makes each map's path absolute: it is looked for beside the scenario, then in the data folder.
 * Reports one that is in neither. */
bool tables_find_maps(const struct script *script, const char *data_folder, FILE *report);

bool tables_write(const struct script *script, const char *folder, struct failure *failure);

/* Writes the log's lines about rows that the scenario defined, as about its own lines.
 * With `all`, it writes the other lines too. */
void tables_relay_log(const struct script *script, const char *folder, const char *log, bool all,
                      FILE *report);
