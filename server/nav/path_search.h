/* A* from coarse to fine, which can be spread over ticks. The way that is found in one layer of the
 * graph becomes a corridor, and the search in the layer below keeps to it:
 *
 *   . . c c c c . .      S, G  the regions of the start and the goal
 *   . c w w w w c .      w     the others on the coarse way
 *   c S w # # G c .      c     their neighbours, which leave room to cut corners
 *   . c c # # c . .      #     a wall
 *
 * So the work grows with the length of a path, and not with the area that it goes around. */
#pragma once

#include "search_plan.h"

struct path_search;

/* The graph outlives the search. */
struct path_search *path_search_create(const struct graph *graph);
void path_search_destroy(struct path_search *search);

void path_search_begin(struct path_search *search, const struct search_plan *plan);

/* Works until it has found the way, and says so, or until `steps` reaches the limit. A step is one
 * node visited. */
bool path_search_continue(struct path_search *search, uint32_t *steps, uint32_t step_limit);

/* Fills a growable array with the way that was found, last point first. */
void path_search_list_points(const struct path_search *search, struct vec2 **points);
