/* Answers the queries of a request. */
#pragma once

#include "hosted_world.h"

/* Room for the library's results, to keep from one query to the next. Starts zeroed. */
struct query_buffers {
    struct aoi_hit *hits;
    struct aoi_neighbour *neighbours;
};

/* The answer's lists are from malloc(). */
bool answer_query(const struct hosted_world *world, const AoiService__Query *query,
                  struct query_buffers *buffers, AoiService__Answer *answer,
                  struct failure *failure);

void query_buffers_free(struct query_buffers *buffers);
