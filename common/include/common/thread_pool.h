/* Threads that share out a list of tasks: a parallel for. One thread at a time may use a pool. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct thread_pool;

/* `thread` is below the pool's count, and no two tasks run at once with the same one. So it can
 * choose a task's scratch memory. The caller's own thread is 0. */
typedef void (*thread_pool_task)(void *context, size_t task, uint32_t thread);

/* The count includes the caller. If the system refuses a thread, the others do its share. */
struct thread_pool *thread_pool_create(uint32_t thread_count);
void thread_pool_destroy(struct thread_pool *pool);

/* Starts tasks 0 to `task_count` - 1 in order, and returns when all have ended. */
void thread_pool_run(struct thread_pool *pool, size_t task_count, thread_pool_task run,
                     void *context);

/* What the threads other than the caller's have used so far. */
uint64_t thread_pool_cpu_ns(struct thread_pool *pool);
