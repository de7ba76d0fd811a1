#include "delaying_proxy.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stddef.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <common/clock.h>
#include <common/memory.h>
#include <common/thread.h>

struct route {
    int from, to;
    uint64_t delay_ns;
    struct address server; /* for the route that listens */
};

struct chunk {
    uint64_t due_ns;
    char bytes[4096];
};

static void start(void *(*run)(void *), struct route route)
{
    pthread_t thread;
    if (route.from < 0 || thread_start(&thread, run, copy_bytes(&route, sizeof route)) != 0)
        abort();
    pthread_detach(thread);
}

static struct route take_route(void *argument)
{
    struct route route = *(struct route *)argument;
    free(argument);
    return route;
}

static void *stamp_chunks(void *argument)
{
    struct route route = take_route(argument);
    struct chunk chunk;
    for (ssize_t size; (size = read(route.from, chunk.bytes, sizeof chunk.bytes)) > 0;) {
        chunk.due_ns = monotonic_ns() + route.delay_ns;
        send(route.to, &chunk, offsetof(struct chunk, bytes) + (size_t)size, MSG_NOSIGNAL);
    }
    close(route.to);
    return NULL;
}

static void *release_chunks(void *argument)
{
    struct route route = take_route(argument);
    struct chunk chunk;
    for (ssize_t size; (size = read(route.from, &chunk, sizeof chunk)) > 0;) {
        struct timespec due = {(time_t)(chunk.due_ns / NS_PER_S), (long)(chunk.due_ns % NS_PER_S)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        send(route.to, chunk.bytes, (size_t)size - offsetof(struct chunk, bytes), MSG_NOSIGNAL);
    }
    shutdown(route.to, SHUT_WR);
    return NULL;
}

/* A pair of sockets that keep message bounds is the queue between the two threads. */
static void forward(int from, int to, uint64_t delay_ns)
{
    int queue[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, queue) != 0)
        abort();
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    start(stamp_chunks, (struct route){from, queue[0], .delay_ns = delay_ns});
    start(release_chunks, (struct route){queue[1], .to = to});
}

static void *accept_clients(void *argument)
{
    struct route route = take_route(argument);
    for (int client; (client = accept4(route.from, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (server < 0 || connect(server, address_raw(&route.server), route.server.size) != 0)
            abort();
        forward(client, server, route.delay_ns);
        forward(server, client, route.delay_ns);
    }
    return NULL;
}

struct address delaying_proxy_start(struct address server, uint32_t delay_ms)
{
    struct address any_port = address_from_option("proxy", "127.0.0.1:0");
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, address_raw(&any_port), any_port.size) != 0 ||
        listen(listener, SOMAXCONN) != 0)
        abort();
    start(accept_clients, (struct route){listener, -1, delay_ms * NS_PER_MS, server});
    return address_of_socket(listener);
}
