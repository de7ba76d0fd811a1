/* A thread for each direction of each connection: a node has only a few. */
#include "relay.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <common/memory.h>
#include <common/thread.h>

enum {
    CUT_POLL_US = 10000
};

struct pump {
    const struct relay *relay;
    int from, to;
};

static void wait_while_cut(const struct relay *relay)
{
    while (relay->is_cut)
        usleep(CUT_POLL_US);
}

/* Reads on when the receiver has gone, so that the sender is never held up by that. */
static void *pump_bytes(void *context)
{
    const struct pump *pump = context;
    uint8_t bytes[64 << 10];
    for (ssize_t size; (size = recv(pump->from, bytes, sizeof bytes, 0)) > 0;) {
        wait_while_cut(pump->relay);
        send(pump->to, bytes, (size_t)size, MSG_NOSIGNAL);
    }
    wait_while_cut(pump->relay);
    shutdown(pump->to, SHUT_WR);
    return NULL;
}

static void *serve_connection(void *context)
{
    struct pump *up = context;
    const struct address *target = &up->relay->target;
    wait_while_cut(up->relay);
    up->to = socket(target->storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(up->to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(up->from, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct pump down = {up->relay, up->to, up->from};
    pthread_t thread;
    if (connect(up->to, address_raw(target), target->size) == 0 &&
        thread_start(&thread, pump_bytes, &down) == 0) {
        pump_bytes(up);
        pthread_join(thread, NULL);
    }
    close(up->to);
    close(up->from);
    free(up);
    return NULL;
}

static void start_detached(void *(*run)(void *), void *context)
{
    pthread_t thread;
    if (thread_start(&thread, run, context) != 0)
        abort_out_of_memory();
    pthread_detach(thread);
}

static void *accept_connections(void *context)
{
    const struct relay *relay = context;
    for (int accepted; (accepted = accept4(relay->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;)
        start_detached(serve_connection,
                       copy_bytes(&(struct pump){relay, accepted, -1}, sizeof(struct pump)));
    return NULL;
}

bool relay_start(struct relay *relay, const struct address *target, struct failure *failure)
{
    struct address own;
    if (!address_parse(&own, "127.0.0.1:0", failure))
        return false;
    relay->target = *target;
    relay->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(relay->listener, address_raw(&own), own.size) != 0 ||
        listen(relay->listener, SOMAXCONN) != 0)
        return failed(failure, "cannot open a relay: %s", strerror(errno));
    own = address_of_socket(relay->listener);
    relay->port = address_port(&own);
    start_detached(accept_connections, relay);
    return true;
}
