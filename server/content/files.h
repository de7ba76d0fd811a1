/* Where a load gets its files: from the disk, or from the bundle of an earlier load. */
#pragma once

#include <common/hash_map.h>
#include <common/text_file.h>
#include <content/bundle.h>

struct files {
    const char *folder;
    bool is_bundle; /* then the disk is never read */
    bool keeps_copies;
    struct content_file *copies; /* a growable array of what was read, or of the bundle */
};

void files_open_bundle(struct files *files, const struct content_bundle *bundle);
void files_free(struct files *files);

/* A path is as the disk would take it. */
bool files_has(const struct files *files, const char *path);
bool files_read(struct files *files, struct text_file *file, const char *path, size_t max_bytes,
                struct failure *failure);

/* For a path that the user did not give us: opening a pipe or a device could wait for ever. */
bool files_read_regular(struct files *files, struct text_file *file, const char *path,
                        size_t max_bytes, struct failure *failure);

/* The names of the files in a folder, in the order of their bytes, as a growable array. */
char **files_list(const struct files *files, const char *folder);
void files_free_list(char **names);
