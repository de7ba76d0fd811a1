/* Our end of a server's control channel. Requests can be sent ahead, so that thousands of orders
 * cost one round trip. */
#pragma once

#include <common/address.h>
#include <common/failure.h>
#include <proto/control.pb-c.h>

struct control_link;

struct control_link *control_link_open(const struct address *address, struct failure *failure);
void control_link_close(struct control_link *link);

/* These go out with the next call, and an error in their reply fails that call. */
void control_link_queue(struct control_link *link, const Sl__ControlRequest *request);
void control_link_queue_order(struct control_link *link, const Sl__Order *order);

/* Each blocks until its reply, which lasts until the next call. NULL on a failure. */
const Sl__ControlReply *control_link_call(struct control_link *link,
                                          const Sl__ControlRequest *request,
                                          struct failure *failure);
const Sl__Truth *control_link_truth(struct control_link *link, const Sl__TruthQuery *query,
                                    struct failure *failure);
const Sl__Stats *control_link_stats(struct control_link *link, struct failure *failure);

/* With a NULL label, the sum over all its labels. 0 for a counter that isn't there. */
double stats_counter(const Sl__Stats *stats, const char *name, const char *label);
