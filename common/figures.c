#include <common/figures.h>

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/log.h>
#include <common/memory.h>
#include <common/output_file.h>

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool report_unwritable(const char *path, int error)
{
    log_error("cannot write %s: %s", path, strerror(error));
    return false;
}

FILE *figures_table_stream(const char *json_path)
{
    return is_standard_output(json_path) ? stderr : stdout;
}

/* All that we write this way is text, so this one was named by mistake. */
static bool is_binary_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char start[64];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return memchr(start, '\0', size);
}

bool figures_can_write(const char *path)
{
    if (!path || is_standard_output(path))
        return true;
    if (!*path)
        return report_unwritable("a file with no name", ENOENT);
    if (is_binary_file(path)) {
        log_error(
            "cannot write %s: it exists and is not text, so it may be a database or a journal",
            path);
        return false;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return report_unwritable(path, EISDIR);
    char *copy = copy_text(path);
    int error = access(exists ? path : dirname(copy), W_OK) == 0 ? 0 : errno;
    free(copy);
    return error == 0 || report_unwritable(path, error);
}

static bool write_to(FILE *file, const json_t *figures)
{
    return json_dumpf(figures, file, JSON_INDENT(2) | JSON_REAL_PRECISION(7)) == 0 &&
           fputc('\n', file) != EOF && fflush(file) == 0;
}

static bool write_file(const char *path, const json_t *figures)
{
    struct failure failure;
    FILE *file = output_open(path, &failure);
    if (file)
        write_to(file, figures);
    bool written = file && output_commit(file, path, &failure);
    if (!written)
        log_error("%s", failure.text);
    return written;
}

bool figures_write_json(const char *json_path, json_t *figures)
{
    bool written = figures_can_write(json_path); /* the run itself may have created that file */
    if (written && is_standard_output(json_path))
        written = write_to(stdout, figures) || report_unwritable(json_path, errno);
    else if (written && json_path)
        written = write_file(json_path, figures);
    json_decref(figures);
    return written;
}

json_t *figures_add(json_t *object, const struct figure *figures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, figures[i].key, figures[i].value);
    return object;
}
