#include "database_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <common/memory.h>

static bool create_folders_above(char *path, struct failure *failure)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
            return failed(failure, "cannot create %s: %s; name a database with --db", path,
                          strerror(errno));
        *slash = '/';
    }
    return true;
}

char *prepare_default_database_path(struct failure *failure)
{
    const char *data_home = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    char *path = NULL;
    if (data_home && data_home[0] == '/')
        path = format_text("%s/sightline/players.db", data_home);
    else if (home && home[0])
        path = format_text("%s/.local/share/sightline/players.db", home);
    else
        failed(failure, "HOME is not set; name a database with --db");

    if (path && create_folders_above(path, failure))
        return path;
    free(path);
    return NULL;
}
