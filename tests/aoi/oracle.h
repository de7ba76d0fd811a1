/* The rules of seeing, written out as slowly and plainly as possible. It shares no code with the
 * library: it has a table of every pair, and judges each afresh. */
#pragma once

#include <aoi/aoi.h>

#define ORACLE_CAPACITY 256

/* An entity's id is its place in the oracle, and its user value in every world. */
struct oracle_entity {
    bool is_alive;
    bool is_leaving; /* removed since the last update */
    bool has_view;
    bool is_cloaked; /* the filter hides it from other teams */
    aoi_handle handle;
    struct aoi_vec position;
    struct aoi_view view;
    uint32_t categories, sees;
};

struct oracle {
    uint32_t dimensions;
    bool has_filter;
    size_t size; /* ids are below this */
    struct oracle_entity entities[ORACLE_CAPACITY];
    uint8_t levels[ORACLE_CAPACITY][ORACLE_CAPACITY]; /* by watcher, then target */
};

enum oracle_verdict {
    OUTSIDE,
    INSIDE,
    TOO_CLOSE_TO_CALL,
};

/* An aoi_filter, whose context is the oracle. */
bool oracle_filter(void *context, uint64_t watcher, uint64_t target);

/* The level that an update would give now. */
uint8_t oracle_level(const struct oracle *oracle, size_t watcher, size_t target);

bool oracle_in_circle(const struct oracle *oracle, struct aoi_vec centre, float radius,
                      struct aoi_vec point);
bool oracle_in_box(const struct oracle *oracle, struct aoi_vec centre, struct aoi_vec half_extents,
                   struct aoi_vec point);
enum oracle_verdict oracle_in_angle(const struct oracle *oracle, struct aoi_vec apex,
                                    struct aoi_vec direction, float half_angle_rad,
                                    struct aoi_vec point);
enum oracle_verdict oracle_in_beam(const struct oracle *oracle, struct aoi_vec from,
                                   struct aoi_vec to, float width, struct aoi_vec point);
