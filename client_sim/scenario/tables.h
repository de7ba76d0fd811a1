/* A scenario's definitions as a data folder, and the server's complaints about them as its own. */
#pragma once

#include "document.h"

/* Makes each map's path absolute: it is looked for beside the scenario, then in the data folder.
 * Reports one that is in neither. A map of the world's is where the server found it. */
bool tables_find_maps(const struct scenario *scenario, const char *data_folder, FILE *report);

/* Fails when an output of the command is one of the files that the server read for `content`. */
bool tables_check_outputs(const json_t *content, const char *data_folder, struct failure *failure);

bool tables_write(const struct scenario *scenario, const char *folder, struct failure *failure);

/* Writes the log's lines about rows that the scenario defined, as about its own lines, and
 * those about scripts.
 * With `all`, it writes the other lines too. */
void tables_relay_log(const struct scenario *scenario, const char *folder, const char *log,
                      bool all, FILE *report);
