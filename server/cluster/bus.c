/* Any call of libnats may wait for the network, so this thread makes them all. */
#include "bus.h"

#include <nats/nats.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/worker.h>
#include <proto/framing.h>

enum {
    MAX_QUEUE_BYTES = 4 << 20, /* each way */
    POLL_MS = 20,
    RECONNECT_WAIT_MS = 500,
    NETWORK_TIMEOUT_MS = 2000,
};

struct bus {
    struct worker worker;
    char *url, *subject;

    /* The thread's. */
    natsConnection *connection;
    natsSubscription *subscription;
    bool outage_was_logged;

    /* Under the worker's lock. */
    uint8_t *outbox, *inbox;
    struct bus_status status;
    bool is_closing;
};

/* ---- Connecting ---- */

static natsStatus set_credentials(natsOptions *options, const char *url)
{
    const char *user = getenv("NATS_USER"), *credentials = getenv("NATS_CREDS");
    const char *authority = getenv("NATS_CA");
    natsStatus status = NATS_OK;
    if (user)
        status = natsOptions_SetUserInfo(options, user, getenv("NATS_PASSWORD"));
    if (status == NATS_OK && credentials)
        status = natsOptions_SetUserCredentialsFromFiles(options, credentials, NULL);
    if (status == NATS_OK && (authority || strstr(url, "tls://") == url))
        status = natsOptions_SetSecure(options, true);
    if (status == NATS_OK && authority)
        status = natsOptions_LoadCATrustedCertificates(options, authority);
    return status;
}

static natsStatus set_servers(natsOptions *options, const char *urls)
{
    char *copy = copy_text(urls), *rest = copy;
    const char **list = NULL;
    for (const char *url; (url = strsep(&rest, ","));)
        arrput(list, url);
    natsStatus status = natsOptions_SetServers(options, list, (int)arrlen(list));
    arrfree(list);
    free(copy);
    return status;
}

/* The library would print these to standard error. What matters shows as a lost connection. */
static void ignore_error(natsConnection *connection, natsSubscription *subscription,
                         natsStatus error, void *context)
{
    (void)connection;
    (void)subscription;
    (void)error;
    (void)context;
}

static void disconnect(struct bus *bus)
{
    natsSubscription_Destroy(bus->subscription);
    natsConnection_Destroy(bus->connection);
    bus->subscription = NULL;
    bus->connection = NULL;
}

/* The library's own reconnection is off, so that there is one way to connect and one queue. */
static natsStatus connect_to_server(struct bus *bus)
{
    natsOptions *options;
    natsStatus status = natsOptions_Create(&options);
    if (status != NATS_OK)
        return status;
    natsOptions_SetAllowReconnect(options, false);
    natsOptions_SetNoEcho(options, true);
    natsOptions_SetTimeout(options, NETWORK_TIMEOUT_MS);
    natsOptions_SetWriteDeadline(options, NETWORK_TIMEOUT_MS);
    natsOptions_SetPingInterval(options, NETWORK_TIMEOUT_MS);
    natsOptions_SetErrorHandler(options, ignore_error, NULL);
    status = set_servers(options, bus->url);
    if (status == NATS_OK)
        status = set_credentials(options, bus->url);
    if (status == NATS_OK)
        status = natsConnection_Connect(&bus->connection, options);
    if (status == NATS_OK)
        status = natsConnection_SubscribeSync(&bus->subscription, bus->connection, bus->subject);
    if (status == NATS_OK)
        status = natsConnection_FlushTimeout(bus->connection, NETWORK_TIMEOUT_MS);
    natsOptions_Destroy(options);
    return status;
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

/* ---- Sending and receiving ---- */

/* A NATS message is one of ours, with its length. */
static natsStatus send_outbox(struct bus *bus)
{
    worker_lock(&bus->worker);
    uint8_t *outbox = bus->outbox;
    bus->outbox = NULL;
    worker_unlock(&bus->worker);

    natsStatus status = NATS_OK;
    struct bytes rest = {outbox, arrlenu(outbox)}, body;
    for (const uint8_t *start = outbox;
         status == NATS_OK && frame_take(&rest, MAX_QUEUE_BYTES, &body) == FRAME_READY;
         start = rest.data)
        status =
            natsConnection_Publish(bus->connection, bus->subject, start, (int)(rest.data - start));
    arrfree(outbox);
    return status;
}

static void keep_message(struct bus *bus, struct bytes message)
{
    struct bytes rest = message, body;
    bool is_whole = frame_take(&rest, MAX_QUEUE_BYTES, &body) == FRAME_READY && !rest.size;
    worker_lock(&bus->worker);
    if (is_whole && arrlenu(bus->inbox) < MAX_QUEUE_BYTES) {
        append_bytes(&bus->inbox, message.data, message.size);
        bus->status.received_count++;
    } else {
        bus->status.dropped_count++;
    }
    worker_unlock(&bus->worker);
}

static natsStatus receive_for_a_moment(struct bus *bus)
{
    natsStatus status = NATS_OK;
    uint64_t end_ns = monotonic_ns() + POLL_MS * NS_PER_MS;
    while (status == NATS_OK && monotonic_ns() < end_ns) {
        natsMsg *message = NULL;
        status = natsSubscription_NextMsg(&message, bus->subscription, POLL_MS);
        if (status == NATS_OK)
            keep_message(bus, (struct bytes){(const uint8_t *)natsMsg_GetData(message),
                                             (size_t)natsMsg_GetDataLength(message)});
        natsMsg_Destroy(message);
    }
    return status == NATS_TIMEOUT || status == NATS_SLOW_CONSUMER ? NATS_OK : status;
}

static natsStatus exchange(struct bus *bus)
{
    if (!bus->connection)
        return connect_to_server(bus);
    natsStatus status = send_outbox(bus);
    return status == NATS_OK ? receive_for_a_moment(bus) : status;
}

static void *run_bus(void *argument)
{
    struct bus *bus = argument;
    for (bool is_closing = false; !is_closing;) {
        natsStatus status = exchange(bus);
        note_status(bus, status);
        if (status != NATS_OK)
            disconnect(bus);
        worker_lock(&bus->worker);
        if (status != NATS_OK && !bus->is_closing)
            worker_wait_until(&bus->worker, monotonic_ns() + RECONNECT_WAIT_MS * NS_PER_MS);
        is_closing = bus->is_closing;
        worker_unlock(&bus->worker);
    }
    disconnect(bus);
    nats_ReleaseThreadMemory();
    return NULL;
}

/* ---- The tick thread ---- */

struct bus *bus_open(const char *url, const char *subject)
{
    struct bus *bus = allocate_zeroed(1, sizeof *bus);
    bus->url = copy_text(url);
    bus->subject = copy_text(subject);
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
    arrfree(bus->outbox);
    arrfree(bus->inbox);
    free(bus->url);
    free(bus->subject);
    free(bus);
}

void bus_send(struct bus *bus, const Sl__BusMessage *message)
{
    worker_lock(&bus->worker);
    if (arrlenu(bus->outbox) < MAX_QUEUE_BYTES) {
        frame_append(&bus->outbox, &message->base);
        bus->status.sent_count++;
    } else {
        bus->status.dropped_count++;
    }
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
