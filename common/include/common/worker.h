/* A thread that waits for a disk or a network, so that its owner need not, and the lock they share.
 */
#pragma once

#include <pthread.h>
#include <stdint.h>

struct worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

/* Ends the process if there is no thread to be had. */
void worker_start(struct worker *worker, void *(*run)(void *), void *argument);
void worker_join(struct worker *worker);

void worker_lock(struct worker *worker);
void worker_unlock(struct worker *worker);
void worker_unlock_and_notify(struct worker *worker);

/* Each is called with the lock held, and may return early. */
void worker_wait(struct worker *worker);
void worker_wait_until(struct worker *worker, uint64_t deadline_ns);
