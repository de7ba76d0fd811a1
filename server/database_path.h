/* Where the database goes without --db: the user's own data folder, by the XDG convention. */
#pragma once

#include <common/failure.h>

/* Creates the folders on the way. The caller frees the path. */
char *prepare_default_database_path(struct failure *failure);
