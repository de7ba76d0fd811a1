#include <common/output_file.h>

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/memory.h>

enum {
    MAX_OUTPUTS = 16,
    COPY_BYTES = 1 << 16
};

static struct declared_output {
    const char *option_name, *path;
    bool is_input; /* as it turned out, in a command that goes on after a bad input */
} declared[MAX_OUTPUTS];
static size_t declared_count;

/* With links followed, as far as the file or its folder exists. */
static char *resolved(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    char *for_folder = copy_text(path), *for_name = copy_text(path);
    char *folder = realpath(dirname(for_folder), NULL);
    whole = folder ? format_text("%s/%s", folder, basename(for_name)) : copy_text(path);
    free(folder);
    free(for_folder);
    free(for_name);
    return whole;
}

bool output_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    char *whole_a = resolved(a), *whole_b = resolved(b);
    bool is_same = strcmp(whole_a, whole_b) == 0;
    free(whole_a);
    free(whole_b);
    return is_same;
}

void output_declare(const char *option_name, const char *path)
{
    assert(declared_count < MAX_OUTPUTS);
    declared[declared_count++] = (struct declared_output){option_name, path, false};
}

bool output_check_input(const char *path, struct failure *failure)
{
    for (size_t i = 0; i < declared_count; i++) {
        if (!output_is_same_file(declared[i].path, path))
            continue;
        declared[i].is_input = true;
        return failed(failure, "%s: this file is read, so --%s must not write over it", path,
                      declared[i].option_name);
    }
    return true;
}

/* A pipe or a device has nothing to lose, and its reader may want the bytes as they come. */
static bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool cannot_write(const char *path, struct failure *failure)
{
    return failed(failure, "cannot write %s: %s", path, strerror(errno));
}

/* The draft has no name, so nothing is left of it however the program ends. */
FILE *output_open(const char *path, struct failure *failure)
{
    for (size_t i = 0; i < declared_count; i++)
        if (declared[i].is_input && strcmp(declared[i].path, path) == 0 &&
            !output_check_input(path, failure))
            return NULL;
    FILE *stream = NULL;
    if (is_special_file(path)) {
        stream = fopen(path, "we");
    } else {
        char *folder = copy_text(path);
        bool exists = access(path, F_OK) == 0;
        if (access(exists ? path : dirname(folder), W_OK) == 0 && (stream = tmpfile()))
            fcntl(fileno(stream), F_SETFD, FD_CLOEXEC);
        free(folder);
    }
    if (!stream)
        cannot_write(path, failure);
    return stream;
}

static bool copy_and_close(FILE *draft, FILE *to)
{
    char block[COPY_BYTES];
    bool copied = fseek(draft, 0, SEEK_SET) == 0;
    while (copied && !feof(draft)) {
        size_t size = fread(block, 1, sizeof block, draft);
        copied = !ferror(draft) && fwrite(block, 1, size, to) == size;
    }
    return (fclose(to) == 0) & copied;
}

static bool replace_with(FILE *draft, const char *path)
{
    char *target = resolved(path), *beside = format_text("%s.%d.new", target, (int)getpid());
    FILE *copy = fopen(beside, "wxe");
    bool replaced;
    struct stat old;
    if (copy) {
        if (stat(target, &old) == 0)
            fchmod(fileno(copy), old.st_mode & ACCESSPERMS);
        replaced = copy_and_close(draft, copy) && rename(beside, target) == 0;
        int error = errno;
        if (!replaced)
            unlink(beside);
        errno = error;
    } else { /* the file may be ours to write though its folder is not */
        replaced = (copy = fopen(path, "we")) && copy_and_close(draft, copy);
    }
    free(beside);
    free(target);
    return replaced;
}

bool output_commit(FILE *stream, const char *path, struct failure *failure)
{
    sigset_t all, before;
    sigfillset(&all);
    bool written = fflush(stream) == 0 && !ferror(stream);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    written = (written && (is_special_file(path) || replace_with(stream, path))) ||
              cannot_write(path, failure);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    fclose(stream);
    return written;
}
