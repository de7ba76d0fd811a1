#include "replies.h"

#include <event2/buffer.h>

#include <cluster/cluster.h>
#include <common/array.h>
#include <common/clock.h>

static const struct timeval POLL_INTERVAL = {.tv_usec = 5000};
static const uint64_t LAST_REPLIES_PATIENCE_NS = NS_PER_S;

void reply_json(struct evhttp_request *request, enum http_status status, json_t *body)
{
    char *text = json_dumps(body, JSON_COMPACT | JSON_REAL_PRECISION(9));
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n", text);
    free(text);
    json_decref(body);
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", "application/json");
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evhttp_send_reply(request, (int)status, NULL, NULL);
}

void reply_error(struct evhttp_request *request, enum http_status status, const char *text)
{
    /* A message that quotes its input, or was cut to length, may not be UTF-8. */
    json_t *message = json_string(text);
    if (!message)
        message = json_string("the request failed, with a message that is not UTF-8");
    reply_json(request, status, json_pack("{so}", "error", message));
}

/* `error` is NULL if all went well. */
static void send_held(struct held_reply reply, const char *error)
{
    if (error)
        json_object_set_new(reply.body, "error", json_string(error));
    reply_json(reply.request, error ? STATUS_UNAVAILABLE : STATUS_OK, reply.body);
}

static void on_poll(evutil_socket_t unused, short what, void *context)
{
    (void)unused;
    (void)what;
    struct admin *admin = context;
    struct failure failure;
    bool is_healthy = store_is_healthy(admin->options.store, &failure);
    uint64_t saved_serial = store_sanctions_saved_through(admin->options.store);
    if (admin->options.cluster)
        cluster_repeat_saved_sanctions(admin->options.cluster);
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(admin->held); i++) {
        struct held_reply reply = admin->held[i];
        bool is_saved = reply.sanction_serial <= saved_serial;
        if (!reply.sanction_serial || (!is_saved && is_healthy))
            admin->held[kept++] = reply;
        else
            send_held(reply, is_saved ? NULL : "it is in force, but the disk has not taken it yet");
    }
    arrsetlen(admin->held, kept);
    if (kept)
        evtimer_add(admin->poll_store, &POLL_INTERVAL);
}

void reply_when_saved(struct admin *admin, struct evhttp_request *request, json_t *body,
                      uint64_t sanction_serial)
{
    /* Closing the connection to make room for others would free the request. If the peer closes
     * it, libevent keeps the request until it is answered. */
    http_server_disown(admin->http, evhttp_request_get_connection(request));
    arrput(admin->held, ((struct held_reply){request, body, sanction_serial}));
    if (!admin->poll_store)
        admin->poll_store = evtimer_new(admin->options.events, on_poll, admin);
    evtimer_add(admin->poll_store, &POLL_INTERVAL);
}

static void on_written(struct evhttp_request *request, void *context)
{
    (void)request;
    struct admin *admin = context;
    admin->unwritten_count--;
}

void replies_finish(struct admin *admin, bool all_is_saved)
{
    if (admin->poll_store)
        event_free(admin->poll_store);
    for (size_t i = 0; i < arrlenu(admin->held); i++) {
        struct held_reply reply = admin->held[i];
        admin->unwritten_count += evhttp_request_get_connection(reply.request) != NULL;
        evhttp_request_set_on_complete_cb(reply.request, on_written, admin);
        send_held(reply, all_is_saved ? NULL : "the server stopped, and could not save everything");
    }
    arrfree(admin->held);

    uint64_t deadline_ns = monotonic_ns() + LAST_REPLIES_PATIENCE_NS;
    while (admin->unwritten_count && monotonic_ns() < deadline_ns) {
        event_base_loopexit(admin->options.events, &POLL_INTERVAL);
        event_base_dispatch(admin->options.events);
    }
}
