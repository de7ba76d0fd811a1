/* /ws: the game protocol for browsers, which let any page connect unless we refuse it. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <common/memory.h>

#include "routes.h"

static bool is_listed(const char *origin, const char *list)
{
    char *copy = copy_text(list ? list : ""), *rest = copy;
    bool found = false;
    for (const char *item; !found && (item = strtok_r(rest, ", ", &rest));)
        found = strcmp(item, "*") == 0 || strcasecmp(item, origin) == 0;
    free(copy);
    return found;
}

/* Anyone can point a name of their own at a loopback address; these they cannot. */
static bool needs_no_lookup(const char *host)
{
    struct in_addr number;
    return host && (host[0] == '[' || strcasecmp(host, "localhost") == 0 ||
                    inet_pton(AF_INET, host, &number) == 1);
}

static bool is_our_own(const struct web_options *options, struct evhttp_request *request,
                       const char *origin)
{
    const char *host = http_header(request, "Host");
    const char *scheme_end = strstr(origin, "://");
    if (!host || !scheme_end || strcasecmp(scheme_end + strlen("://"), host) != 0)
        return false;
    /* A public server shows nobody more than it shows everybody. */
    bool is_public = options->behind_proxy || !address_is_loopback(&options->address);
    return is_public || needs_no_lookup(evhttp_request_get_host(request));
}

/* A browser tells its page nothing of the cause, so the log is where an operator finds it. */
static void refuse_origin(struct web *web, struct evhttp_request *request, const char *origin)
{
    const char *host = http_header(request, "Host");
    log_limited_warning(&web->origin_warning,
                        "refused a WebSocket for a page from %.100s, which asked for the host "
                        "%.100s: see %s--allow-origin",
                        origin, host ? host : "(none)",
                        web->options.behind_proxy ? "" : "--behind-proxy and ");
    web_reply_text(request, STATUS_FORBIDDEN, "this origin is not allowed: see --allow-origin");
}

void serve_game_socket(struct web *web, struct evhttp_request *request)
{
    const struct web_options *options = &web->options;
    const struct evhttp_connection *connection = evhttp_request_get_connection(request);
    /* Only browsers send an origin, and only they need protecting from the pages that they run. */
    const char *origin = http_header(request, "Origin");
    if (origin && !is_our_own(options, request, origin) &&
        !is_listed(origin, options->allowed_origins) &&
        !(options->cluster && cluster_has_origin(options->cluster, origin)))
        refuse_origin(web, request, origin);
    else if (sessions_accept_websocket(options->sessions, request))
        http_server_disown(web->http, connection);
    else
        web_reply_text(request, STATUS_BAD_REQUEST, "this route needs a WebSocket handshake");
}
