#include <common/worker.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <common/clock.h>
#include <common/log.h>
#include <common/thread.h>

void worker_start(struct worker *worker, void *(*run)(void *), void *argument)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&worker->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&worker->lock, NULL);

    int error = thread_start(&worker->thread, run, argument);
    if (error) {
        log_error("cannot start a thread: %s", strerror(error));
        exit(EXIT_FAILURE);
    }
}

void worker_join(struct worker *worker)
{
    pthread_join(worker->thread, NULL);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
}

void worker_lock(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
}

void worker_unlock(struct worker *worker)
{
    pthread_mutex_unlock(&worker->lock);
}

void worker_unlock_and_notify(struct worker *worker)
{
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_broadcast(&worker->changed);
}

void worker_wait(struct worker *worker)
{
    pthread_cond_wait(&worker->changed, &worker->lock);
}

void worker_wait_until(struct worker *worker, uint64_t deadline_ns)
{
    struct timespec deadline = {(time_t)(deadline_ns / NS_PER_S), (long)(deadline_ns % NS_PER_S)};
    pthread_cond_timedwait(&worker->changed, &worker->lock, &deadline);
}
