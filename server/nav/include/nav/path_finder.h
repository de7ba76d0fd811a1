/* One scene's path searches. It does a bounded amount of work a tick, and the rest wait. */
#pragma once

#include <nav/nav_map.h>

struct path_finder;

/* Lives in the walker, and must not move while it is queued. Start with all zero. */
struct path_request {
    struct vec2 from, goal; /* free ground, and a point on the map */
    bool avoids_portals;    /* but for those that hold either end */

    /* The finder's own. */
    struct path_request *prev, *next;
    uint32_t lane;
};

/* `turns` are the ends of the path's legs, last first: at least one. They last for the call, and
 * the request is no longer queued. */
typedef void (*path_found)(struct path_request *request, const struct vec2 *turns, size_t count);

struct path_totals {
    uint64_t searches, steps; /* a step is about one rectangle of ground visited */
};

/* With `is_first_come`, searches run strictly in turn and ignore portals, as in rules version 1. */
struct path_finder *path_finder_create(const struct nav_map *map, bool is_first_come);
void path_finder_destroy(struct path_finder *finder);

/* Whether the straight line will do, so that there is nothing to search for. */
bool path_finder_allows_line(const struct path_finder *finder, const struct path_request *request);

/* Queues a request for which it won't, or takes note that one which is queued has changed. */
void path_finder_request(struct path_finder *finder, struct path_request *request);

/* Does nothing to one that is not queued. */
void path_finder_cancel(struct path_finder *finder, struct path_request *request);

/* Does one tick's work, and adds it to the totals. */
void path_finder_run(struct path_finder *finder, path_found found, struct path_totals *totals);
