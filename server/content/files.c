#include "files.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/array.h>

/* What follows "FOLDER/" in `path`, or NULL. */
static const char *path_within(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static const char *name_in_bundle(const struct files *files, const char *path)
{
    const char *relative = path_within(files->folder, path);
    return relative ? relative : path;
}

static const struct content_file *find_copy(const struct files *files, const char *path)
{
    const char *name = name_in_bundle(files, path);
    for (size_t i = 0; i < arrlenu(files->copies); i++) {
        if (strcmp(files->copies[i].name, name) == 0)
            return &files->copies[i];
    }
    return NULL;
}

static void add_copy(struct files *files, const char *name, const void *bytes, size_t size)
{
    arrput(files->copies, ((struct content_file){copy_text(name), copy_bytes(bytes, size), size}));
}

void files_open_bundle(struct files *files, const struct content_bundle *bundle)
{
    files->is_bundle = true;
    for (size_t i = 0; i < bundle->file_count; i++)
        add_copy(files, bundle->files[i].name, bundle->files[i].bytes, bundle->files[i].size);
}

void files_free(struct files *files)
{
    for (size_t i = 0; i < arrlenu(files->copies); i++) {
        free((void *)files->copies[i].name);
        free((void *)files->copies[i].bytes);
    }
    arrfree(files->copies);
}

bool files_has(const struct files *files, const char *path)
{
    return files->is_bundle ? find_copy(files, path) != NULL : access(path, F_OK) == 0;
}

bool files_read(struct files *files, struct text_file *file, const char *path, size_t max_bytes,
                struct failure *failure)
{
    *file = (struct text_file){0};
    const struct content_file *copy = find_copy(files, path);
    if (copy)
        return text_file_from_bytes(file, path, copy->bytes, copy->size, failure);
    if (files->is_bundle)
        return failed(failure, "%s: the recording does not hold this file", path);
    if (!text_file_read(file, path, max_bytes, failure))
        return false;
    if (files->keeps_copies)
        add_copy(files, name_in_bundle(files, path), file->text, file->size);
    return true;
}

static void list_bundle(const struct files *files, const char *folder, char ***names)
{
    for (size_t i = 0; i < arrlenu(files->copies); i++) {
        char *path = format_text("%s/%s", files->folder, files->copies[i].name);
        const char *name = path_within(folder, path);
        if (name && !strchr(name, '/'))
            arrput(*names, copy_text(name));
        free(path);
    }
}

static void list_disk(const char *folder, char ***names)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_type != DT_DIR)
            arrput(*names, copy_text(entry->d_name));
    }
    if (listing)
        closedir(listing);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

char **files_list(const struct files *files, const char *folder)
{
    char **names = NULL;
    if (files->is_bundle)
        list_bundle(files, folder, &names);
    else
        list_disk(folder, &names);
    if (names)
        qsort(names, arrlenu(names), sizeof *names, compare_names);
    return names;
}

void files_free_list(char **names)
{
    for (size_t i = 0; i < arrlenu(names); i++)
        free(names[i]);
    arrfree(names);
}

bool files_read_regular(struct files *files, struct text_file *file, const char *path,
                        size_t max_bytes, struct failure *failure)
{
    struct stat status;
    *file = (struct text_file){0};
    if (!files->is_bundle && stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return failed(failure, "%s: not a regular file", path);
    return files_read(files, file, path, max_bytes, failure);
}
