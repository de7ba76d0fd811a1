/* The replies that never change. All are made at the start, so no request reaches the disk. */
#pragma once

#include <content/content.h>

/* Owns its path and its text. */
struct document {
    char *path; /* as it is asked for */
    const char *content_type;
    char *text;
    size_t size;
};

/* Each appends to a growable array. */
void add_page_files(struct document **documents, const char *folder);
void add_maps(struct document **documents, const struct content *content);
