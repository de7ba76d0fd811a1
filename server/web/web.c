/* Finds the document or the route for each request. */
#include <web/web.h>

#include <common/array.h>
#include <common/paths.h>

#include "documents.h"
#include "routes.h"

static void explain_missing_page(struct web *web, struct evhttp_request *request)
{
    (void)web;
    web_reply_text(request, STATUS_NOT_FOUND,
                   "This server is running, but its page has not been built.\n"
                   "Stop it and run ./run play, which builds the page and starts it again.");
}

/* For the paths that no document has. */
static const struct {
    const char *path;
    void (*serve)(struct web *, struct evhttp_request *);
    bool is_private; /* not for a proxy's clients */
} routes[] = {
    {"/metrics", serve_metrics, true},       {"/metrics.json", serve_metrics_json, true},
    {"/healthz", serve_health, true},        {"/ws", serve_game_socket, false},
    {"/cluster.json", serve_cluster, false}, {"/", explain_missing_page, false},
};

static bool serve_document(const struct web *web, struct evhttp_request *request, const char *path)
{
    for (size_t i = 0; i < arrlenu(web->documents); i++) {
        const struct document *document = &web->documents[i];
        if (strcmp(path, document->path) == 0) {
            evbuffer_add_reference(evhttp_request_get_output_buffer(request), document->text,
                                   document->size, NULL, NULL);
            if (web->options.cluster)
                web_allow_other_nodes(request);
            web_reply(request, STATUS_OK, document->content_type);
            return true;
        }
    }
    return false;
}

static bool serve_route(struct web *web, struct evhttp_request *request, const char *path)
{
    bool is_proxied = web->options.behind_proxy && http_header(request, "X-Forwarded-For");
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(path, routes[i].path) == 0 && !(is_proxied && routes[i].is_private)) {
            routes[i].serve(web, request);
            return true;
        }
    }
    return false;
}

static void on_request(struct evhttp_request *request, void *context)
{
    struct web *web = context;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (web->stopped)
        web_reply_text(request, STATUS_UNAVAILABLE, "the server is stopping");
    else if (!path || !(serve_document(web, request, path) || serve_route(web, request, path)))
        web_reply_text(request, STATUS_NOT_FOUND, "not found");
}

static struct document *make_documents(const struct content *content)
{
    struct document *documents = NULL;
    add_maps(&documents, content);
    char *folder = shipped_folder_path("page");
    add_page_files(&documents, folder);
    free(folder);
    return documents;
}

struct web *web_open(const struct web_options *options, struct failure *failure)
{
    struct web *web = allocate_zeroed(1, sizeof *web);
    const struct http_server_options http = {.events = options->events,
                                             .address = options->address,
                                             .methods = EVHTTP_REQ_GET | EVHTTP_REQ_HEAD,
                                             .on_request = on_request,
                                             .context = web};
    web->http = http_server_open(&http, failure);
    if (!web->http) {
        free(web);
        return NULL;
    }
    web->options = *options;
    web->documents = make_documents(options->content);
    return web;
}

void web_stop(struct web *web)
{
    web->stopped = true;
}

void web_free(struct web *web)
{
    http_server_free(web->http);
    for (size_t i = 0; i < arrlenu(web->documents); i++) {
        free(web->documents[i].path);
        free(web->documents[i].text);
    }
    arrfree(web->documents);
    free(web);
}

struct address web_address(const struct web *web)
{
    return http_server_address(web->http);
}
