#include <harness/http_get.h>

#include <netdb.h>
#include <stdlib.h>

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>

struct download {
    struct event_base *events;
    json_t *document;
};

static void on_response(struct evhttp_request *request, void *context)
{
    struct download *download = context;
    if (request && evhttp_request_get_response_code(request) == HTTP_OK) {
        struct evbuffer *body = evhttp_request_get_input_buffer(request);
        download->document =
            json_loadb((const char *)evbuffer_pullup(body, -1), evbuffer_get_length(body), 0, NULL);
    }
    event_base_loopbreak(download->events);
}

json_t *http_get_json(const struct address *server, const char *path, struct failure *failure)
{
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo(address_raw(server), server->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    struct download download = {.events = event_base_new()};
    struct evhttp_connection *connection =
        evhttp_connection_base_new(download.events, NULL, host, (uint16_t)strtoul(port, NULL, 10));
    struct evhttp_request *request = evhttp_request_new(on_response, &download);
    evhttp_add_header(evhttp_request_get_output_headers(request), "Host", server->text);
    if (evhttp_make_request(connection, request, EVHTTP_REQ_GET, path) == 0)
        event_base_dispatch(download.events);
    evhttp_connection_free(connection);
    event_base_free(download.events);
    if (!download.document)
        failed(failure, "cannot get %s from %s", path, server->text);
    return download.document;
}
