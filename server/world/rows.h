/* Finds a row of the content by name. Unlike content_find_*(), it needs only the plain data, so the
 * world also runs on content that a program filled in itself. */
#pragma once

#include <stddef.h>

/* In any letter case; NULL for an unknown name. Each row's first field is its name. */
const void *find_row(const void *rows, size_t count, size_t row_bytes, const char *name);

/* Such as FIND_ROW(content, skill, "slash"). */
#define FIND_ROW(content, table, name)                                                             \
    find_row((content)->table##s, (content)->table##_count, sizeof *(content)->table##s, name)
