/* Temporary folders for a server's data and database. Each is removed when the program exits or a
 * signal ends it, unless the program handles that signal itself. For one thread. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include <common/failure.h>

/* Returns its path, which lasts until it is removed, or NULL. */
const char *scratch_create(struct failure *failure);

/* Takes NULL too. */
void scratch_remove(const char *folder);

bool scratch_write_text(const char *folder, const char *file_name, const char *text,
                        struct failure *failure);

/* Writes a table such as "scenes.csv" from an array of objects, each keyed by column name. A list
 * becomes its items with semicolons between. With no rows, it writes no file. */
bool scratch_write_table(const char *folder, const char *file_name, const json_t *rows,
                         struct failure *failure);
