/* Drives a server that runs with --lock-step, and its clients, one tick at a time.
 * Commands apply in a fixed order, so a run is the same every time. */
#pragma once

#include <stdbool.h>

#include <client/client.h>
#include <harness/control_link.h>

struct lock_step;

/* The link and the clients stay the caller's. */
struct lock_step *lock_step_create(struct control_link *link);
void lock_step_destroy(struct lock_step *driver);

/* Takes a client that has sent its login. The driver pings it when it is idle. */
void lock_step_add(struct lock_step *driver, struct client *client);

/* Puts what this client has sent into the next tick now, ahead of later orders and messages. */
bool lock_step_await(struct lock_step *driver, struct client *client, struct failure *failure);

/* Closes the client, puts its leaving into the next tick, and forgets it. */
bool lock_step_remove(struct lock_step *driver, struct client *client, struct failure *failure);

/* While stalled, a client reads nothing and the server finds its socket full. */
void lock_step_stall(struct lock_step *driver, struct client *client, bool stalled);

/* Awaits every client in the order they were added, runs a tick, and reads all that was sent to
 * each. A client that the server dropped is no failure: see client_state(). Nor are the result's
 * `order_errors`. The result lasts until the link's next call. NULL on a failure. */
const Sl__Stepped *lock_step_tick(struct lock_step *driver, struct failure *failure);
