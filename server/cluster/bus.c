/* Any call of libnats may wait for the network, so this thread makes them all. Messages come in on
 * a thread of the library's. */
#include "bus.h"

#include <poll.h>
#include <stdatomic.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/hash_map.h>
#include <common/log.h>
#include <common/worker.h>
#include <proto/framing.h>

#include "nats_link.h"

enum {
    MAX_QUEUE_BYTES = 4 << 20 /* each way */
};

static const uint64_t CHECK_INTERVAL_NS = 500 * NS_PER_MS;

/* After NATS itself was away, the other nodes need time to connect and subscribe again too. */
static const uint64_t HOLD_AFTER_OUTAGE_NS = 3 * CHECK_INTERVAL_NS;

struct topic_change {
    struct topic topic;
    int32_t count_change;
};

struct subscription {
    struct topic topic;
    int32_t count;
    natsSubscription *handle; /* NULL while there is no connection */
};

struct bus {
    struct worker worker;
    char *urls, *prefix;
    atomic_size_t open_handle_count; /* whose messages the library may still deliver */

    /* The thread's. */
    natsConnection *connection;
    struct hash_map *subscriptions; /* by topic */
    uint64_t send_from_ns;
    bool outage_was_logged;

    /* Under the worker's lock. */
    struct topic_change *changes;
    uint8_t *outbox; /* a topic, and then a framed message, for each */
    uint8_t *inbox;
    struct bus_status status;
    bool has_new_topic; /* since the last flush. To end a subscription is never urgent. */
    bool is_wanted, is_closing;
};

/* ---- The library's thread ---- */

/* A NATS message is one of ours, with its length. */
static void keep_message(natsConnection *connection, natsSubscription *handle, natsMsg *message,
                         void *context)
{
    (void)connection;
    (void)handle;
    struct bus *bus = context;
    struct bytes whole = {(const uint8_t *)natsMsg_GetData(message),
                          (size_t)natsMsg_GetDataLength(message)};
    struct bytes rest = whole, body;
    bool is_whole = frame_take(&rest, MAX_QUEUE_BYTES, &body) == FRAME_READY && !rest.size;
    worker_lock(&bus->worker);
    if (is_whole && arrlenu(bus->inbox) < MAX_QUEUE_BYTES) {
        append_bytes(&bus->inbox, whole.data, whole.size);
        bus->status.received_count++;
    } else {
        bus->status.dropped_count++;
    }
    worker_unlock(&bus->worker);
    natsMsg_Destroy(message);
}

static void note_handle_closed(void *bus)
{
    ((struct bus *)bus)->open_handle_count--;
}

/* ---- Our thread ---- */

static natsStatus open_handle(struct bus *bus, struct subscription *subscription)
{
    char *subject = format_text("%s.%s", bus->prefix, subscription->topic.text);
    natsStatus status = natsConnection_Subscribe(&subscription->handle, bus->connection, subject,
                                                 keep_message, bus);
    free(subject);
    if (status == NATS_OK)
        status = natsSubscription_SetOnCompleteCB(subscription->handle, note_handle_closed, bus);
    bus->open_handle_count += status == NATS_OK;
    return status;
}

static natsStatus apply_change(struct bus *bus, struct topic_change change)
{
    struct subscription *subscription = hash_map_find(bus->subscriptions, KEY_OF(change.topic));
    if (!subscription) {
        subscription =
            copy_bytes(&(struct subscription){change.topic, 1, NULL}, sizeof *subscription);
        hash_map_add(&bus->subscriptions, KEY_OF(change.topic), subscription);
        return bus->connection ? open_handle(bus, subscription) : NATS_OK;
    }
    subscription->count += change.count_change;
    if (subscription->count == 0) {
        natsSubscription_Destroy(subscription->handle);
        free(hash_map_remove(&bus->subscriptions, KEY_OF(change.topic)));
    }
    return NATS_OK;
}

static natsStatus apply_changes(struct bus *bus)
{
    worker_lock(&bus->worker);
    struct topic_change *changes = bus->changes;
    bus->changes = NULL;
    worker_unlock(&bus->worker);

    natsStatus status = NATS_OK;
    for (size_t i = 0; i < arrlenu(changes); i++) {
        natsStatus outcome = apply_change(bus, changes[i]);
        status = status == NATS_OK ? outcome : status;
    }
    arrfree(changes);
    return status;
}

static natsStatus connect_and_subscribe(struct bus *bus)
{
    natsStatus status = nats_link_open(&bus->connection, bus->urls);
    for (const struct hash_map *at = bus->subscriptions; at && status == NATS_OK;
         at = hash_map_next(at))
        status = open_handle(bus, hash_map_value(at));
    if (bus->outage_was_logged)
        bus->send_from_ns = monotonic_ns() + HOLD_AFTER_OUTAGE_NS;
    return status == NATS_OK ? natsConnection_Flush(bus->connection) : status;
}

static void disconnect(struct bus *bus)
{
    for (const struct hash_map *at = bus->subscriptions; at; at = hash_map_next(at)) {
        struct subscription *subscription = hash_map_value(at);
        natsSubscription_Destroy(subscription->handle);
        subscription->handle = NULL;
    }
    natsConnection_Destroy(bus->connection);
    bus->connection = NULL;
}

static natsStatus send_outbox(struct bus *bus)
{
    worker_lock(&bus->worker);
    uint8_t *outbox = bus->outbox;
    bus->outbox = NULL;
    worker_unlock(&bus->worker);

    natsStatus status = NATS_OK;
    for (struct bytes rest = {outbox, arrlenu(outbox)}, body; rest.size && status == NATS_OK;) {
        char *subject = format_text("%s.%s", bus->prefix, (const char *)rest.data);
        const uint8_t *start = rest.data + sizeof(struct topic);
        rest = (struct bytes){start, rest.size - sizeof(struct topic)};
        frame_take(&rest, SIZE_MAX, &body);
        status = natsConnection_Publish(bus->connection, subject, start, (int)(rest.data - start));
        free(subject);
    }
    arrfree(outbox);
    return status;
}

static natsStatus exchange(struct bus *bus)
{
    natsStatus status = apply_changes(bus);
    if (!bus->connection)
        status = connect_and_subscribe(bus);
    else if (natsConnection_IsClosed(bus->connection))
        status = NATS_CONNECTION_CLOSED;
    return status == NATS_OK && monotonic_ns() >= bus->send_from_ns ? send_outbox(bus) : status;
}

static void note_status(struct bus *bus, natsStatus status)
{
    bool is_connected = status == NATS_OK;
    worker_lock(&bus->worker);
    bus->status.is_connected = is_connected;
    if (!is_connected)
        failed(&bus->status.failure, "cannot reach NATS (%s), so chat between nodes waits",
               natsStatus_GetText(status));
    worker_unlock(&bus->worker);
    if (!is_connected && !bus->outage_was_logged)
        log_warning("%s", bus->status.failure.text);
    else if (is_connected && bus->outage_was_logged)
        log_info("NATS is reached again");
    bus->outage_was_logged = !is_connected;
}

/* False when it is time to stop. */
static bool wait_for_work(struct bus *bus)
{
    uint64_t due_ns = monotonic_ns() + CHECK_INTERVAL_NS;
    worker_lock(&bus->worker);
    while (!(bus->is_wanted && bus->connection) && !bus->is_closing && monotonic_ns() < due_ns)
        worker_wait_until(&bus->worker, due_ns);
    bus->is_wanted = false;
    bool goes_on = !bus->is_closing;
    worker_unlock(&bus->worker);
    return goes_on;
}

static void *run_bus(void *argument)
{
    struct bus *bus = argument;
    do {
        natsStatus status = exchange(bus);
        note_status(bus, status);
        if (status != NATS_OK)
            disconnect(bus);
    } while (wait_for_work(bus));
    disconnect(bus);
    while (bus->open_handle_count > 0)
        poll(NULL, 0, 1);
    nats_ReleaseThreadMemory();
    return NULL;
}

/* ---- The tick thread ---- */

struct bus *bus_open(const char *urls, const char *prefix)
{
    struct bus *bus = allocate_zeroed(1, sizeof *bus);
    bus->urls = copy_text(urls);
    bus->prefix = copy_text(prefix);
    arrput(bus->changes, ((struct topic_change){TOPIC_OF_ALL, 1}));
    failed(&bus->status.failure, "NATS has not been reached yet");
    worker_start(&bus->worker, run_bus, bus);
    return bus;
}

void bus_close(struct bus *bus)
{
    worker_lock(&bus->worker);
    bus->is_closing = true;
    worker_unlock_and_notify(&bus->worker);
    worker_join(&bus->worker);
    /* No nats_Close(): after TLS, libnats 3.4 frees a list there that OpenSSL 3 frees again. */
    hash_map_clear(&bus->subscriptions, free);
    arrfree(bus->changes);
    arrfree(bus->outbox);
    arrfree(bus->inbox);
    free(bus->urls);
    free(bus->prefix);
    free(bus);
}

static void add_change(struct bus *bus, struct topic_change change)
{
    worker_lock(&bus->worker);
    arrput(bus->changes, change);
    bus->has_new_topic |= change.count_change > 0;
    worker_unlock(&bus->worker);
}

void bus_subscribe(struct bus *bus, struct topic topic)
{
    add_change(bus, (struct topic_change){topic, 1});
}

void bus_unsubscribe(struct bus *bus, struct topic topic)
{
    add_change(bus, (struct topic_change){topic, -1});
}

void bus_send(struct bus *bus, struct topic topic, const Sl__BusMessage *message)
{
    worker_lock(&bus->worker);
    if (arrlenu(bus->outbox) < MAX_QUEUE_BYTES) {
        append_bytes(&bus->outbox, &topic, sizeof topic);
        frame_append(&bus->outbox, &message->base);
        bus->status.sent_count++;
    } else {
        bus->status.dropped_count++;
    }
    worker_unlock(&bus->worker);
}

void bus_flush(struct bus *bus)
{
    worker_lock(&bus->worker);
    bus->is_wanted |= bus->has_new_topic || bus->outbox;
    bus->has_new_topic = false;
    if (bus->is_wanted)
        worker_unlock_and_notify(&bus->worker);
    else
        worker_unlock(&bus->worker);
}

uint8_t *bus_take(struct bus *bus)
{
    worker_lock(&bus->worker);
    uint8_t *inbox = bus->inbox;
    bus->inbox = NULL;
    worker_unlock(&bus->worker);
    return inbox;
}

struct bus_status bus_status(struct bus *bus)
{
    worker_lock(&bus->worker);
    struct bus_status status = bus->status;
    worker_unlock(&bus->worker);
    return status;
}
