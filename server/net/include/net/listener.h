/* Listening sockets that neither spin nor give up when the process is out of descriptors. */
#pragma once

#include <event2/listener.h>

#include <common/address.h>
#include <common/counters.h>

/* Free it with evconnlistener_free(), after the event loop's last turn. Without a callback it
 * accepts nothing until it is given one. */
struct evconnlistener *listener_open(struct event_base *events, const struct address *address,
                                     evconnlistener_cb accepted, void *context,
                                     struct failure *failure);

/* With the port that it really got. */
struct address listener_address(struct evconnlistener *listener);

/* Someone has connected, and the event loop has not accepted them yet. */
bool listener_has_waiting(struct evconnlistener *listener);

void listeners_report(struct counter **counters);
