#include <common/thread_pool.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <common/clock.h>
#include <common/log.h>
#include <common/memory.h>
#include <common/thread.h>

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    thread_pool_task run;
    void *context;
    size_t task_count, started_count, done_count;
    bool is_stopping;
    uint64_t helper_cpu_ns;
    uint32_t numbered_count; /* of the helpers, which each take a number as they start */

    uint32_t helper_count;
    pthread_t helpers[];
};

/* Called, and returns, with the lock held. */
static void run_tasks(struct thread_pool *pool, uint32_t thread)
{
    while (pool->started_count < pool->task_count) {
        size_t task = pool->started_count++;
        pthread_mutex_unlock(&pool->lock);
        pool->run(pool->context, task, thread);
        pthread_mutex_lock(&pool->lock);
        if (++pool->done_count == pool->task_count)
            pthread_cond_signal(&pool->finished);
    }
}

static void *help(void *argument)
{
    struct thread_pool *pool = argument;
    uint64_t counted_ns = 0;
    pthread_mutex_lock(&pool->lock);
    uint32_t thread = ++pool->numbered_count;
    while (!pool->is_stopping) {
        run_tasks(pool, thread);
        uint64_t used_ns = thread_cpu_ns();
        pool->helper_cpu_ns += used_ns - counted_ns;
        counted_ns = used_ns;
        if (!pool->is_stopping)
            pthread_cond_wait(&pool->posted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct thread_pool *thread_pool_create(uint32_t thread_count)
{
    struct thread_pool *pool =
        allocate_zeroed(1, sizeof *pool + thread_count * sizeof *pool->helpers);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    for (; pool->helper_count + 1 < thread_count; pool->helper_count++) {
        int error = thread_start(&pool->helpers[pool->helper_count], help, pool);
        if (error) {
            log_warning("only %u of %u threads started: %s", pool->helper_count + 1, thread_count,
                        strerror(error));
            break;
        }
    }
    return pool;
}

void thread_pool_destroy(struct thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_run(struct thread_pool *pool, size_t task_count, thread_pool_task run,
                     void *context)
{
    pthread_mutex_lock(&pool->lock);
    pool->run = run;
    pool->context = context;
    pool->task_count = task_count;
    pool->started_count = pool->done_count = 0;
    if (task_count > 1)
        pthread_cond_broadcast(&pool->posted);

    /* The caller works too, so a helper that is slow to wake delays nothing. */
    run_tasks(pool, 0);
    while (pool->done_count < task_count)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

uint64_t thread_pool_cpu_ns(struct thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    uint64_t used_ns = pool->helper_cpu_ns;
    pthread_mutex_unlock(&pool->lock);
    return used_ns;
}
