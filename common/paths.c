#include <common/paths.h>

#include <libgen.h>
#include <stdlib.h>

#include <common/memory.h>

char *sibling_program_path(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *path = format_text("%s/%s", program ? dirname(program) : ".", name);
    free(program);
    return path;
}

char *shipped_folder_path(const char *name)
{
    char *relative = format_text(BIN_TO_SHARE "/%s", name);
    char *path = sibling_program_path(relative);
    free(relative);
    char *tidy = realpath(path, NULL);
    if (!tidy)
        return path;
    free(path);
    return tidy;
}
