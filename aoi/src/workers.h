/* Threads that wait to share a job. In a build without threads, the caller does every share. */
#pragma once

#include <aoi/aoi.h>

struct aoi_workers;

typedef void (*aoi_job)(void *context, uint32_t share);

/* Starts a thread for each share but the first. NULL if memory or threads ran out. */
struct aoi_workers *aoi_workers_start(const struct aoi_allocator *allocator, uint32_t share_count);
void aoi_workers_stop(struct aoi_workers *workers, const struct aoi_allocator *allocator);

/* Sets the threads to a job. Every post is followed by a finish, or by a stop. */
void aoi_workers_post(struct aoi_workers *workers, aoi_job job, void *context);
bool aoi_workers_are_busy(struct aoi_workers *workers);

/* Works too, and returns when every share is done. */
void aoi_workers_finish(struct aoi_workers *workers);

static inline void aoi_workers_run(struct aoi_workers *workers, aoi_job job, void *context)
{
    aoi_workers_post(workers, job, context);
    aoi_workers_finish(workers);
}
