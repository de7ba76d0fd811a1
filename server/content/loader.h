/* The steps of content_open(), for the fuzz targets, which have no files. */
#pragma once

#include "loaded.h"

struct loader *loader_start(FILE *report);
void loader_read_table(struct loader *loader, struct catalogue *catalogue,
                       const struct text_file *file);

/* Takes over `map`, which is NULL if it could not be read, as the only scene. */
void loader_add_lone_map(struct loader *loader, const char *path, struct map *map);

/* The loader becomes the content, or is freed if there was a problem. */
struct content *loader_finish(struct loader *loader);
