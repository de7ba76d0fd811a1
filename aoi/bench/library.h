/* The AOI library as a contender, driven through its public API alone. */
#pragma once

#include "contender.h"

/* The index of that name, on one thread. The name must outlive the result. */
struct contender library_contender(const char *index);

/* Every index's name, as an array of common/array.h that the caller frees. */
const char **library_index_names(void);

/* The last update's events in a world from library_calls.create(). User values are ids. */
const struct aoi_event *library_events(const void *world, size_t *count);
