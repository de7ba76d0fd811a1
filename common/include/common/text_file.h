/* A file as people save it, turned into valid UTF-8 whose lines all end in '\n'.
 * Takes byte order marks, UTF-16 and any line ends. Refuses legacy code pages and binary data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <common/failure.h>
#include <common/problems.h>

struct text_file {
    char *name;  /* for messages */
    char *text;  /* holds no NUL but the one that ends it; the owner may edit it in place */
    size_t size; /* without that NUL */
};

/* A failure starts with the file's name, then any line and column, and leaves nothing to free. */
bool text_file_read(struct text_file *file, const char *path, size_t max_bytes,
                    struct failure *failure);
bool text_file_from_bytes(struct text_file *file, const char *name, const void *bytes, size_t size,
                          struct failure *failure);

/* The same, for a reader that collects its problems. */
bool text_file_read_or_report(struct text_file *file, const char *path, size_t max_bytes,
                              struct problems *problems);

void text_file_free(struct text_file *file);
