/* The thread that carries out this node's requests in the database, in order, and reads back the
 * events of every node. Nothing in it is lost or doubled: a request that fails is tried again,
 * unless it was committed and only the answer was lost. */
#pragma once

#include <proto/cluster.pb-c.h>
#include <store/sql.h>

struct event_log;

/* Takes over the connection, even when it fails. It sets `last_event_id`, and reads the events that
 * come after that. */
struct event_log *event_log_start(struct sql *sql, const Sl__Guilds *guilds, int64_t *last_event_id,
                                  struct failure *failure);

/* Gives the requests that are waiting a second to be carried out. */
void event_log_stop(struct event_log *log);

void event_log_request(struct event_log *log, const Sl__ClusterRequest *request);

/* Requests an event for every node, and marks it as one that this node has acted on. */
void event_log_share(struct event_log *log, Sl__ClusterEvent *event);

/* Then a player's request should be refused. */
bool event_log_is_backed_up(struct event_log *log);

/* Has it read at once. */
void event_log_look_again(struct event_log *log);

/* A growable array of framed ClusterEvents, to free. `has_written` is set if this node has written
 * any since the last call, which the others should look at. */
uint8_t *event_log_take(struct event_log *log, bool *has_written);

struct event_log_status {
    bool is_failing;
    struct failure failure;
    size_t waiting_count;
    uint64_t statement_count;
};

struct event_log_status event_log_status(struct event_log *log);
