/* WebSocket as one more kind of connection: binary messages carry the same bytes as TCP would. */
#pragma once

#include <event2/http.h>

#include <net/connection.h>

/* Answers the handshake and takes the request's connection over. The evhttp must outlive it.
 * NULL, with the request unanswered, when that is not a WebSocket handshake. */
struct connection *websocket_accept(struct connection_pool *pool, struct evhttp_request *request);
