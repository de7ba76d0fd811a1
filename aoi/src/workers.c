/* Strict C hides signal masks. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#endif

#include "workers.h"

#include "memory.h"

#ifdef AOI_THREADS

#include <pthread.h>
#include <signal.h>

struct aoi_workers {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    aoi_job job;
    void *context;
    uint32_t share_count, next_share, done_count;
    bool is_stopping;
    uint32_t thread_count;
    pthread_t threads[];
};

/* Called, and returns, with the lock held. */
static void do_next_share(struct aoi_workers *workers)
{
    uint32_t share = workers->next_share++;
    pthread_mutex_unlock(&workers->lock);
    workers->job(workers->context, share);
    pthread_mutex_lock(&workers->lock);
    if (++workers->done_count == workers->share_count)
        pthread_cond_signal(&workers->finished);
}

static void *work(void *argument)
{
    struct aoi_workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->is_stopping) {
        if (workers->next_share < workers->share_count)
            do_next_share(workers);
        else
            pthread_cond_wait(&workers->posted, &workers->lock);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

#ifdef _WIN32

static bool start_thread(pthread_t *thread, struct aoi_workers *workers)
{
    return pthread_create(thread, NULL, work, workers) == 0;
}

#else

/* The thread leaves the host's signals alone. Its own faults still reach a crash handler. */
static bool start_thread(pthread_t *thread, struct aoi_workers *workers)
{
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    bool started = pthread_create(thread, NULL, work, workers) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

#endif

struct aoi_workers *aoi_workers_start(const struct aoi_allocator *allocator, uint32_t share_count)
{
    struct aoi_workers *workers =
        aoi_allocate(allocator, sizeof *workers + share_count * sizeof *workers->threads);
    if (!workers)
        return NULL;
    *workers = (struct aoi_workers){.lock = PTHREAD_MUTEX_INITIALIZER,
                                    .posted = PTHREAD_COND_INITIALIZER,
                                    .finished = PTHREAD_COND_INITIALIZER,
                                    .share_count = share_count,
                                    .next_share = share_count};
    for (; workers->thread_count < share_count - 1; workers->thread_count++) {
        if (!start_thread(&workers->threads[workers->thread_count], workers)) {
            aoi_workers_stop(workers, allocator);
            return NULL;
        }
    }
    return workers;
}

void aoi_workers_stop(struct aoi_workers *workers, const struct aoi_allocator *allocator)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->posted);
    pthread_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->finished);
    pthread_cond_destroy(&workers->posted);
    pthread_mutex_destroy(&workers->lock);
    aoi_free(allocator, workers);
}

void aoi_workers_post(struct aoi_workers *workers, aoi_job job, void *context)
{
    pthread_mutex_lock(&workers->lock);
    workers->job = job;
    workers->context = context;
    workers->next_share = workers->done_count = 0;
    pthread_cond_broadcast(&workers->posted);
    pthread_mutex_unlock(&workers->lock);
}

bool aoi_workers_are_busy(struct aoi_workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    bool is_busy = workers->done_count < workers->share_count;
    pthread_mutex_unlock(&workers->lock);
    return is_busy;
}

void aoi_workers_finish(struct aoi_workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    /* The caller takes any share that no worker has woken for, so a busy machine delays nothing. */
    while (workers->next_share < workers->share_count)
        do_next_share(workers);
    while (workers->done_count < workers->share_count)
        pthread_cond_wait(&workers->finished, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

#else

struct aoi_workers {
    uint32_t share_count;
};

struct aoi_workers *aoi_workers_start(const struct aoi_allocator *allocator, uint32_t share_count)
{
    struct aoi_workers *workers = aoi_allocate(allocator, sizeof *workers);
    if (workers)
        workers->share_count = share_count;
    return workers;
}

void aoi_workers_stop(struct aoi_workers *workers, const struct aoi_allocator *allocator)
{
    aoi_free(allocator, workers);
}

void aoi_workers_post(struct aoi_workers *workers, aoi_job job, void *context)
{
    for (uint32_t share = 0; share < workers->share_count; share++)
        job(context, share);
}

bool aoi_workers_are_busy(struct aoi_workers *workers)
{
    (void)workers;
    return false;
}

void aoi_workers_finish(struct aoi_workers *workers)
{
    (void)workers;
}

#endif
