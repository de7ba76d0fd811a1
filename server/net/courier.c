#include "courier.h"

#include <semaphore.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/thread.h>
#include <net/connection.h>

struct parcel {
    void *sender;
    int socket;
    size_t offset, size; /* in `bytes`, of what is not yet sent */
};

/* From `started` until `finished`, the round belongs to the thread. */
struct courier {
    pthread_t thread;
    sem_t started, finished;
    int doorbell; /* tells the event loop that a round is over */
    struct event *rang;
    courier_return give_back;
    bool is_out, is_retiring;
    uint64_t round, busy_ns;

    struct parcel *parcels;
    uint8_t *bytes;
    uint64_t round_ns;
};

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue; /* a signal came */
}

static void send_parcels(struct courier *courier)
{
    for (size_t i = 0, count = arrlenu(courier->parcels); i < count; i++) {
        struct parcel *parcel = &courier->parcels[i];
        ssize_t sent =
            send(parcel->socket, courier->bytes + parcel->offset, parcel->size, MSG_NOSIGNAL);
        if (sent > 0) {
            parcel->offset += (size_t)sent;
            parcel->size -= (size_t)sent;
        }
    }
}

static void *make_rounds(void *context)
{
    struct courier *courier = context;
    for (wait_for(&courier->started); !courier->is_retiring; wait_for(&courier->started)) {
        uint64_t started_ns = monotonic_ns();
        send_parcels(courier);
        courier->round_ns = monotonic_ns() - started_ns;
        sem_post(&courier->finished);
        eventfd_write(courier->doorbell, 1);
    }
    return NULL;
}

static void end_round(struct courier *courier)
{
    courier->is_out = false;
    courier->round++;
    courier->busy_ns += courier->round_ns;
    courier->round_ns = 0;
    for (size_t i = 0; i < arrlenu(courier->parcels); i++) {
        const struct parcel *parcel = &courier->parcels[i];
        if (parcel->size)
            courier->give_back(parcel->sender, courier->bytes + parcel->offset, parcel->size);
    }
    arrclear(courier->parcels);
    arrclear(courier->bytes);
}

static void on_doorbell(evutil_socket_t doorbell, short what, void *context)
{
    (void)what;
    struct courier *courier = context;
    eventfd_read(doorbell, &(eventfd_t){0});
    if (sem_trywait(&courier->finished) == 0)
        end_round(courier);
}

void courier_await_round(struct courier *courier)
{
    if (!courier->is_out)
        return;
    wait_for(&courier->finished);
    end_round(courier);
}

uint64_t courier_add(struct courier *courier, void *sender, int socket, const uint8_t *bytes,
                     size_t size)
{
    if (arrlenu(courier->bytes) + size > MAX_POSTED_BYTES)
        return 0;
    struct parcel parcel = {sender, socket, arrlenu(courier->bytes), size};
    arrput(courier->parcels, parcel);
    append_bytes(&courier->bytes, bytes, size);
    return courier->round;
}

void courier_start_round(struct courier *courier)
{
    if (courier->is_out)
        return;
    if (arrlenu(courier->parcels) < MIN_WRITES_FOR_THREAD) {
        send_parcels(courier);
        end_round(courier);
        return;
    }
    courier->is_out = true;
    sem_post(&courier->started);
}

void courier_finish(struct courier *courier, uint64_t round)
{
    if (round != courier->round)
        return;
    courier_start_round(courier);
    courier_await_round(courier);
}

uint64_t courier_busy_ns(const struct courier *courier)
{
    return courier->busy_ns;
}

struct courier *courier_create(struct event_base *events, courier_return give_back)
{
    struct courier *courier = allocate_zeroed(1, sizeof *courier);
    courier->give_back = give_back;
    courier->round = 1;
    sem_init(&courier->started, 0, 0);
    sem_init(&courier->finished, 0, 0);
    courier->doorbell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (courier->doorbell < 0 || thread_start(&courier->thread, make_rounds, courier) != 0) {
        if (courier->doorbell >= 0)
            close(courier->doorbell);
        free(courier);
        return NULL;
    }
    courier->rang =
        event_new(events, courier->doorbell, EV_READ | EV_PERSIST, on_doorbell, courier);
    event_add(courier->rang, NULL);
    return courier;
}

void courier_destroy(struct courier *courier)
{
    courier_await_round(courier);
    courier->is_retiring = true;
    sem_post(&courier->started);
    pthread_join(courier->thread, NULL);
    event_free(courier->rang);
    close(courier->doorbell);
    sem_destroy(&courier->started);
    sem_destroy(&courier->finished);
    arrfree(courier->parcels);
    arrfree(courier->bytes);
    free(courier);
}
