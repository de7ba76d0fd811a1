/* NATS, on a thread of its own. Every node hears what every other sends, at most once. While the
 * connection is down, what is sent waits for it, up to a limit, and is then dropped. */
#pragma once

#include <common/failure.h>
#include <proto/cluster.pb-c.h>

struct bus;

/* Does not wait for a connection. NATS_USER and NATS_PASSWORD, NATS_CREDS and NATS_CA in the
 * environment give credentials, and the authority to trust. */
struct bus *bus_open(const char *url, const char *subject);
void bus_close(struct bus *bus);

void bus_send(struct bus *bus, const Sl__BusMessage *message);

/* What has come since the last call, as a growable array of framed BusMessages to free. */
uint8_t *bus_take(struct bus *bus);

struct bus_status {
    bool is_connected;
    struct failure failure; /* when it is not; it never quotes the URL */
    uint64_t sent_count, received_count, dropped_count;
};

struct bus_status bus_status(struct bus *bus);
