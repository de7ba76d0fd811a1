/* Writes a movement log, which movement_log.h reads. The file appears when it is closed. */
#pragma once

#include <stdint.h>

#include <common/failure.h>
#include <common/geometry.h>

struct movement_row {
    uint32_t tick, id;
    struct vec2 position;
    float radius_m; /* the farthest that it sees; 0 when it has no view, negative when unknown */
    float margin_m;
};

struct movement_writer;

struct movement_writer *movement_writer_open(const char *path, struct failure *failure);
void movement_writer_add(struct movement_writer *writer, struct movement_row row);

/* Each frees the writer. Closing fails, and leaves any old file, when there was no row. */
bool movement_writer_close(struct movement_writer *writer, struct failure *failure);
void movement_writer_discard(struct movement_writer *writer);
