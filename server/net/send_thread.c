#include "send_thread.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/thread.h>
#include <common/thread_pool.h>
#include <net/limits.h>

enum {
    WRITES_IN_TASK = MIN_WRITES_FOR_THREAD / 2,

    /* Where the two share a core, the tick gets three quarters of it. A late tick slows the game
     * for everyone, while late sends catch up by carrying two frames each. */
    NICENESS = 5,
};

struct held_write {
    struct send_stream *stream;
    size_t size;
};

struct send_thread {
    pthread_t thread;
    uint32_t thread_count;
    sem_t started, finished;
    int done_fd; /* tells the event loop that a batch is over */
    struct event *done_event;
    send_unsent_fn on_unsent;
    bool is_busy, is_stopping;
    atomic_bool is_recalled;
    uint64_t busy_ns, joined_count;
    struct send_batch spare;

    /* What send_thread_follow() got while the thread was busy. */
    struct held_write *held;
    uint8_t *held_bytes;

    /* From `started` until `finished`, only the thread may change these. */
    struct send_batch batch;
    uint64_t batch_ns;
};

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue; /* a signal came */
}

static void send_range(struct send_thread *sender, size_t first, size_t most)
{
    struct send_batch *batch = &sender->batch;
    for (size_t i = first; i < first + most && i < arrlenu(batch->writes); i++) {
        if (i >= batch->carried_count && atomic_load(&sender->is_recalled))
            return;
        send_batch_try(batch, i);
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
    /* On Linux this is the thread's own, and its helpers inherit it. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    struct thread_pool *helpers = thread_pool_create(sender->thread_count);
    for (wait_for(&sender->started); !sender->is_stopping; wait_for(&sender->started)) {
        uint64_t started_ns = monotonic_ns();
        size_t task_count = (arrlenu(sender->batch.writes) + WRITES_IN_TASK - 1) / WRITES_IN_TASK;
        thread_pool_run(helpers, task_count, send_task, sender);
        sender->batch_ns = monotonic_ns() - started_ns;
        sem_post(&sender->finished);
        eventfd_write(sender->done_fd, 1);
    }
    thread_pool_destroy(helpers);
    return NULL;
}

static void pass_on_held(struct send_thread *sender)
{
    size_t offset = 0;
    for (size_t i = 0; i < arrlenu(sender->held); i++) {
        struct held_write held = sender->held[i];
        if (send_batch_has(&sender->batch, held.stream))
            send_batch_add(&sender->batch, held.stream, sender->held_bytes + offset, held.size);
        else
            sender->on_unsent(held.stream->owner, sender->held_bytes + offset, held.size);
        offset += held.size;
    }
    arrclear(sender->held);
    arrclear(sender->held_bytes);
}

static void end_batch(struct send_thread *sender)
{
    sender->is_busy = false;
    sender->busy_ns += sender->batch_ns;
    sender->batch_ns = 0;
    struct send_batch over = sender->batch;
    sender->batch = sender->spare;
    send_batch_hand_over(&over, &sender->batch, sender->on_unsent);
    sender->spare = over;
    pass_on_held(sender);
}

static void on_batch_done(evutil_socket_t done_fd, short what, void *context)
{
    (void)what;
    struct send_thread *sender = context;
    eventfd_read(done_fd, &(eventfd_t){0});
    if (sem_trywait(&sender->finished) == 0)
        end_batch(sender);
}

static void await_batch(struct send_thread *sender)
{
    if (!sender->is_busy)
        return;
    wait_for(&sender->finished);
    end_batch(sender);
}

void send_thread_recall(struct send_thread *sender)
{
    if (!sender->is_busy)
        return;
    atomic_store(&sender->is_recalled, true);
    await_batch(sender);
    atomic_store(&sender->is_recalled, false);
}

bool send_thread_add(struct send_thread *sender, struct send_stream *stream, const uint8_t *bytes,
                     size_t size)
{
    if (arrlenu(sender->batch.bytes) + size > MAX_POSTED_BYTES)
        return false;
    sender->joined_count += send_batch_has(&sender->batch, stream);
    send_batch_add(&sender->batch, stream, bytes, size);
    return true;
}

bool send_thread_follow(struct send_thread *sender, struct send_stream *stream,
                        const uint8_t *bytes, size_t size)
{
    if (!send_batch_has(&sender->batch, stream))
        return false;
    if (sender->is_busy) {
        arrput(sender->held, ((struct held_write){stream, size}));
        append_bytes(&sender->held_bytes, bytes, size);
    } else {
        send_batch_add(&sender->batch, stream, bytes, size);
    }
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

bool send_thread_has(const struct send_thread *sender, const struct send_stream *stream)
{
    return send_batch_has(&sender->batch, stream);
}

void send_thread_finish(struct send_thread *sender, const struct send_stream *stream)
{
    if (!send_batch_has(&sender->batch, stream))
        return;
    send_thread_start_batch(sender);
    await_batch(sender);
}

uint64_t send_thread_busy_ns(const struct send_thread *sender)
{
    return sender->busy_ns;
}

uint64_t send_thread_joined_count(const struct send_thread *sender)
{
    return sender->joined_count;
}

struct send_thread *send_thread_create(struct event_base *events, uint32_t thread_count,
                                       send_unsent_fn on_unsent)
{
    struct send_thread *sender = allocate_zeroed(1, sizeof *sender);
    sender->thread_count = thread_count;
    sender->on_unsent = on_unsent;
    sender->batch.number = 1;
    sem_init(&sender->started, 0, 0);
    sem_init(&sender->finished, 0, 0);
    sender->done_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (sender->done_fd < 0 || thread_start(&sender->thread, send_batches, sender) != 0) {
        if (sender->done_fd >= 0)
            close(sender->done_fd);
        free(sender);
        return NULL;
    }
    sender->done_event =
        event_new(events, sender->done_fd, EV_READ | EV_PERSIST, on_batch_done, sender);
    event_add(sender->done_event, NULL);
    return sender;
}

void send_thread_destroy(struct send_thread *sender)
{
    send_thread_start_batch(sender);
    await_batch(sender);
    sender->is_stopping = true;
    sem_post(&sender->started);
    pthread_join(sender->thread, NULL);
    event_free(sender->done_event);
    close(sender->done_fd);
    sem_destroy(&sender->started);
    sem_destroy(&sender->finished);
    send_batch_release(&sender->batch);
    send_batch_release(&sender->spare);
    arrfree(sender->held);
    arrfree(sender->held_bytes);
    free(sender);
}
