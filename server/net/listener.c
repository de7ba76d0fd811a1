#include <net/listener.h>

#include <errno.h>
#include <poll.h>
#include <string.h>

#include <common/log.h>

enum {
    ACCEPT_BACKLOG = 4096,
    RETRY_US = 100000
};

/* Descriptors run out for the whole process, and evhttp keeps a listener's context to itself. */
static struct log_limit accept_warning;
static uint64_t accept_failures;

static void resume(evutil_socket_t unused, short what, void *listener)
{
    (void)unused;
    (void)what;
    evconnlistener_enable(listener);
}

/* The waiting connection keeps the socket readable, so trying again at once would spin. */
static void pause_after_error(struct evconnlistener *listener, void *context)
{
    (void)context;
    accept_failures++;
    log_limited_warning(&accept_warning, "cannot accept a connection: %s", strerror(errno));
    evconnlistener_disable(listener);
    event_base_once(evconnlistener_get_base(listener), -1, EV_TIMEOUT, resume, listener,
                    &(struct timeval){.tv_usec = RETRY_US});
}

struct evconnlistener *listener_open(struct event_base *events, const struct address *address,
                                     evconnlistener_cb accepted, void *context,
                                     struct failure *failure)
{
    unsigned flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE;
    struct evconnlistener *listener = evconnlistener_new_bind(
        events, accepted, context, flags, ACCEPT_BACKLOG, address_raw(address), (int)address->size);
    if (!listener) {
        failed(failure, "cannot listen on %s: %s", address->text, strerror(errno));
        return NULL;
    }
    evconnlistener_set_error_cb(listener, pause_after_error);
    return listener;
}

struct address listener_address(struct evconnlistener *listener)
{
    return address_of_socket(evconnlistener_get_fd(listener));
}

bool listener_has_waiting(struct evconnlistener *listener)
{
    return poll(&(struct pollfd){.fd = evconnlistener_get_fd(listener), .events = POLLIN}, 1, 0) >
           0;
}

void listeners_report(struct counter **counters)
{
    counter_add(counters, "accept_failures_total", "Failed accepts, as when out of descriptors.",
                (double)accept_failures);
}
