#include "replies.h"

/* The page may use its own files and talk to this server, and may never turn text into markup. */
#define POLICY_HEADER "Content-Security-Policy"
#define POLICY(connections)                                                                        \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src " connections "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "   \
    "require-trusted-types-for 'script'"

void web_allow_other_nodes(struct evhttp_request *request)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), POLICY_HEADER,
                      POLICY("'self' ws: wss:"));
}

void web_reply(struct evhttp_request *request, enum http_status status, const char *content_type)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", content_type);
    if (!evhttp_find_header(headers, POLICY_HEADER))
        evhttp_add_header(headers, POLICY_HEADER, POLICY("'self'"));
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    evhttp_add_header(headers, "Cache-Control", "no-cache");
    /* evhttp would send the body of a HEAD reply too. */
    if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD)
        evbuffer_drain(evhttp_request_get_output_buffer(request), EV_SIZE_MAX);
    evhttp_send_reply(request, (int)status, NULL, NULL);
}

void web_reply_text(struct evhttp_request *request, enum http_status status, const char *line)
{
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n", line);
    web_reply(request, status, "text/plain; charset=utf-8");
}
