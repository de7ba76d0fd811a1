#include "send_thread.h"

#include <semaphore.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/thread.h>
#include <common/thread_pool.h>
#include <net/limits.h>

enum {
    WRITES_IN_TASK = MIN_WRITES_FOR_THREAD / 2
};

struct pending_write {
    void *owner;
    int socket;
    size_t offset, size; /* in `bytes`, of what is not yet sent */
};

struct batch {
    struct pending_write *writes;
    uint8_t *bytes;
};

struct send_thread {
    pthread_t thread;
    struct thread_pool *helpers;
    sem_t started, finished;
    int done_fd; /* tells the event loop that a batch is over */
    struct event *done_event;
    send_thread_unsent_fn on_unsent;
    bool is_busy, is_stopping;
    uint64_t batch_number, busy_ns;
    struct batch held; /* by send_thread_follow() */

    /* From `started` until `finished`, these belong to the thread. */
    struct batch batch;
    uint64_t batch_ns;
};

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue; /* a signal came */
}

static void send_range(struct send_thread *sender, size_t first, size_t most)
{
    for (size_t i = first; i < first + most && i < arrlenu(sender->batch.writes); i++) {
        struct pending_write *pending = &sender->batch.writes[i];
        ssize_t sent = send(pending->socket, sender->batch.bytes + pending->offset, pending->size,
                            MSG_NOSIGNAL);
        if (sent > 0) {
            pending->offset += (size_t)sent;
            pending->size -= (size_t)sent;
        }
    }
}

/* A socket has at most one write in a batch, so their order doesn't matter. */
static void send_task(void *sender, size_t task, uint32_t thread)
{
    (void)thread;
    send_range(sender, task * WRITES_IN_TASK, WRITES_IN_TASK);
}

static void *send_batches(void *context)
{
    struct send_thread *sender = context;
    for (wait_for(&sender->started); !sender->is_stopping; wait_for(&sender->started)) {
        uint64_t started_ns = monotonic_ns();
        size_t task_count = (arrlenu(sender->batch.writes) + WRITES_IN_TASK - 1) / WRITES_IN_TASK;
        thread_pool_run(sender->helpers, task_count, send_task, sender);
        sender->batch_ns = monotonic_ns() - started_ns;
        sem_post(&sender->finished);
        eventfd_write(sender->done_fd, 1);
    }
    return NULL;
}

static void append_write(struct batch *batch, void *owner, int socket, const uint8_t *bytes,
                         size_t size)
{
    struct pending_write pending = {owner, socket, arrlenu(batch->bytes), size};
    arrput(batch->writes, pending);
    append_bytes(&batch->bytes, bytes, size);
}

static void return_unsent(const struct send_thread *sender, struct batch *batch)
{
    for (size_t i = 0; i < arrlenu(batch->writes); i++) {
        const struct pending_write *pending = &batch->writes[i];
        if (pending->size)
            sender->on_unsent(pending->owner, batch->bytes + pending->offset, pending->size);
    }
    arrclear(batch->writes);
    arrclear(batch->bytes);
}

static void end_batch(struct send_thread *sender)
{
    sender->is_busy = false;
    sender->batch_number++;
    sender->busy_ns += sender->batch_ns;
    sender->batch_ns = 0;
    return_unsent(sender, &sender->batch);
    return_unsent(sender, &sender->held);
}

static void on_batch_done(evutil_socket_t done_fd, short what, void *context)
{
    (void)what;
    struct send_thread *sender = context;
    eventfd_read(done_fd, &(eventfd_t){0});
    if (sem_trywait(&sender->finished) == 0)
        end_batch(sender);
}

void send_thread_await_batch(struct send_thread *sender)
{
    if (!sender->is_busy)
        return;
    wait_for(&sender->finished);
    end_batch(sender);
}

uint64_t send_thread_add(struct send_thread *sender, void *owner, int socket, const uint8_t *bytes,
                         size_t size)
{
    if (arrlenu(sender->batch.bytes) + size > MAX_POSTED_BYTES)
        return 0;
    append_write(&sender->batch, owner, socket, bytes, size);
    return sender->batch_number;
}

bool send_thread_follow(struct send_thread *sender, uint64_t batch, void *owner,
                        const uint8_t *bytes, size_t size)
{
    if (batch != sender->batch_number)
        return false;
    append_write(&sender->held, owner, -1, bytes, size);
    return true;
}

void send_thread_start_batch(struct send_thread *sender)
{
    if (sender->is_busy)
        return;
    if (arrlenu(sender->batch.writes) < MIN_WRITES_FOR_THREAD) {
        send_range(sender, 0, MIN_WRITES_FOR_THREAD);
        end_batch(sender);
        return;
    }
    sender->is_busy = true;
    sem_post(&sender->started);
}

void send_thread_finish(struct send_thread *sender, uint64_t batch)
{
    if (batch != sender->batch_number)
        return;
    send_thread_start_batch(sender);
    send_thread_await_batch(sender);
}

uint64_t send_thread_busy_ns(const struct send_thread *sender)
{
    return sender->busy_ns;
}

struct send_thread *send_thread_create(struct event_base *events, uint32_t thread_count,
                                       send_thread_unsent_fn on_unsent)
{
    struct send_thread *sender = allocate_zeroed(1, sizeof *sender);
    sender->on_unsent = on_unsent;
    sender->batch_number = 1;
    sem_init(&sender->started, 0, 0);
    sem_init(&sender->finished, 0, 0);
    sender->done_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (sender->done_fd < 0 || thread_start(&sender->thread, send_batches, sender) != 0) {
        if (sender->done_fd >= 0)
            close(sender->done_fd);
        free(sender);
        return NULL;
    }
    sender->helpers = thread_pool_create(thread_count);
    sender->done_event =
        event_new(events, sender->done_fd, EV_READ | EV_PERSIST, on_batch_done, sender);
    event_add(sender->done_event, NULL);
    return sender;
}

void send_thread_destroy(struct send_thread *sender)
{
    send_thread_await_batch(sender);
    sender->is_stopping = true;
    sem_post(&sender->started);
    pthread_join(sender->thread, NULL);
    thread_pool_destroy(sender->helpers);
    event_free(sender->done_event);
    close(sender->done_fd);
    sem_destroy(&sender->started);
    sem_destroy(&sender->finished);
    arrfree(sender->batch.writes);
    arrfree(sender->batch.bytes);
    arrfree(sender->held.writes);
    arrfree(sender->held.bytes);
    free(sender);
}
