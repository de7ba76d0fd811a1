/* NATS, on a thread of its own. A message reaches the other nodes that subscribe to its topic, at
 * most once. While the connection is down, what is sent waits for it, up to a limit. */
#pragma once

#include <common/failure.h>
#include <proto/cluster.pb-c.h>

#include "topic.h"

struct bus;

/* Does not wait for a connection. Every subject begins with the prefix. */
struct bus *bus_open(const char *urls, const char *prefix);
void bus_close(struct bus *bus);

/* These are counted: a subscription lasts until it has been ended as often as it was made. */
void bus_subscribe(struct bus *bus, struct topic topic);
void bus_unsubscribe(struct bus *bus, struct topic topic);

void bus_send(struct bus *bus, struct topic topic, const Sl__BusMessage *message);

/* Once a tick: has the thread act on the calls above. */
void bus_flush(struct bus *bus);

/* What has come since the last call, as a growable array of framed BusMessages to free. */
uint8_t *bus_take(struct bus *bus);

struct bus_status {
    bool is_connected;
    struct failure failure; /* when it is not; it never quotes the URL */
    uint64_t sent_count, received_count, dropped_count;
};

struct bus_status bus_status(struct bus *bus);
