/* Replies with the headers that every answer of the web port has. */
#pragma once

#include <event2/buffer.h>

#include <net/http_server.h>

/* Before a reply, lets its page open WebSockets elsewhere. It may outlive today's list of nodes. */
void web_allow_other_nodes(struct evhttp_request *request);

/* Sends what is in the request's output buffer. */
void web_reply(struct evhttp_request *request, enum http_status status, const char *content_type);
void web_reply_text(struct evhttp_request *request, enum http_status status, const char *line);
