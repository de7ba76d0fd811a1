/* Keeps HTTP connections to MAX_HTTP_CONNECTIONS, by closing the one that asked least recently.
 * evhttp has no such limit, and its connections take descriptors that players need. */
#pragma once

#include <event2/http.h>

struct visitors;

struct visitors *visitors_create(struct event_base *events, struct evhttp *http);

/* After evhttp_free(). */
void visitors_destroy(struct visitors *visitors);

/* The connection has made a request, so it is now the last to be closed. */
void visitors_note(struct visitors *visitors, struct evhttp_connection *connection);

/* The connection is no longer HTTP's to count or to close. It may be freed already. */
void visitors_forget(struct visitors *visitors, const struct evhttp_connection *connection);
