/* Paths around walls: A* over rooms, one search at a time, which can be spread over ticks. */
#pragma once

#include "rooms.h"

struct path_search;

/* The rooms outlive the search. */
struct path_search *path_search_create(const struct rooms *rooms);
void path_search_destroy(struct path_search *search);

/* Each call below adds its work to `steps`. A step is about one room visited. */

/* From free ground to a point on the map, or as near to that as can be reached. */
void path_search_begin(struct path_search *search, struct vec2 from, struct vec2 goal,
                       uint32_t *steps);

/* Works until it has found the way, and says so, or until `steps` reaches the limit. */
bool path_search_continue(struct path_search *search, uint32_t *steps, uint32_t step_limit);

/* Fills a growable array with the ends of the path's legs, last first. There is at least one. */
void path_search_finish(struct path_search *search, struct vec2 **turns, uint32_t *steps);
