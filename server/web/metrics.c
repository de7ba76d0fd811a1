/* /metrics in Prometheus's text format, the same as JSON, and /healthz. */
#include <common/array.h>

#include "routes.h"

static void write_heading(struct evbuffer *page, const struct counter *counter)
{
    const char *last_word = strrchr(counter->name, '_');
    bool only_rises = last_word && strcmp(last_word, "_total") == 0;
    evbuffer_add_printf(page, "# HELP sightline_%s %s\n# TYPE sightline_%s %s\n", counter->name,
                        counter->help, counter->name, only_rises ? "counter" : "gauge");
}

/* A label may be a name from the content, so it is escaped. */
static void write_label(struct evbuffer *page, const struct counter *counter)
{
    evbuffer_add_printf(page, "{%s=\"", counter->label_name);
    for (const char *at = counter->label; *at; at++) {
        if (strchr("\\\"\n", *at))
            evbuffer_add(page, "\\", 1);
        evbuffer_add(page, *at == '\n' ? "n" : at, 1);
    }
    evbuffer_add_printf(page, "\"}");
}

void serve_metrics(struct web *web, struct evhttp_request *request)
{
    struct counter *counters = NULL;
    web->options.report(web->options.context, &counters);
    struct evbuffer *page = evhttp_request_get_output_buffer(request);
    for (size_t i = 0; i < arrlenu(counters); i++) {
        if (i == 0 || strcmp(counters[i].name, counters[i - 1].name) != 0)
            write_heading(page, &counters[i]);
        evbuffer_add_printf(page, "sightline_%s", counters[i].name);
        if (counters[i].label)
            write_label(page, &counters[i]);
        evbuffer_add_printf(page, " %.15g\n", counters[i].value);
    }
    arrfree(counters);
    web_reply(request, STATUS_OK, "text/plain; version=0.0.4; charset=utf-8");
}

/* Takes over the JSON. */
static void reply_with_json(struct evhttp_request *request, json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    evbuffer_add(evhttp_request_get_output_buffer(request), text, strlen(text));
    free(text);
    json_decref(json);
    web_reply(request, STATUS_OK, "application/json");
}

void serve_metrics_json(struct web *web, struct evhttp_request *request)
{
    struct counter *counters = NULL;
    web->options.report(web->options.context, &counters);
    reply_with_json(request, json_pack("{so}", "counters", counters_json(counters)));
    arrfree(counters);
}

void serve_cluster(struct web *web, struct evhttp_request *request)
{
    if (web->options.cluster)
        reply_with_json(request, cluster_json(web->options.cluster));
    else
        web_reply_text(request, STATUS_NOT_FOUND, "this server is not in a cluster");
}

void serve_health(struct web *web, struct evhttp_request *request)
{
    struct failure failure;
    if (web->options.is_healthy(web->options.context, &failure))
        web_reply_text(request, STATUS_OK, "ok");
    else
        web_reply_text(request, STATUS_UNAVAILABLE, failure.text);
}
