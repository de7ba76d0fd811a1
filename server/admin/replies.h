/* The admin port's answers, which are JSON objects. Each call takes `body` over. */
#pragma once

#include "state.h"

void reply_json(struct evhttp_request *request, enum http_status status, json_t *body);

/* As {"error": text}. */
void reply_error(struct evhttp_request *request, enum http_status status, const char *text);

/* Answers 200 once that ban or mute is on disk, or 503 if the disk fails first. With a serial of 0,
 * it waits for replies_finish() instead. */
void reply_when_saved(struct admin *admin, struct evhttp_request *request, json_t *body,
                      uint64_t sanction_serial);

/* Answers all that is held, and gives the event loop a moment to write it. */
void replies_finish(struct admin *admin, bool all_is_saved);
