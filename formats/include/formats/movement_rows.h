/* A movement log in memory. It is plain data, which movement_log.h reads from a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct movement_log_options {
    uint32_t hold_ticks;    /* how long a missing id stays in place */
    double metres_per_unit; /* of x, y, z and radius */
    double ticks_per_s;
    const char *columns; /* such as "tick=frame,id=2"; NULL finds them all by their headings */
};

#define MOVEMENT_LOG_DEFAULTS ((struct movement_log_options){0, 1, .ticks_per_s = 10})

/* One row, in metres. */
struct movement {
    int64_t tick;
    uint32_t id;   /* from 0; see `id_names` */
    uint32_t line; /* in the file */
    float x, y, z;
    float radius; /* 0: no view; negative: the log doesn't say */
};

struct movement_log {
    char *name;
    struct movement_log_options options; /* as given, unless times in seconds became ticks */
    struct movement *rows;               /* at least one; by tick, then by id */
    size_t row_count;
    char **id_names; /* in natural order (2 before 10), whatever order the rows came in */
    size_t id_count;
    size_t tick_count; /* that appear */
    bool has_z, has_radius;
    float margin_m;           /* of the first row that gives one; negative when none does */
    int64_t resampled_ticks;  /* unless 0, rows had times of their own, and now come this often */
    float lower[3], upper[3]; /* the corners of all positions */
};
