/* Sending a client on to another node of a cluster. */
#pragma once

#include "state.h"

/* Its player is no longer this node's. It hears and is told nothing until the hand-off is on disk,
 * and is then sent on with its ticket. */
void redirect_when_saved(struct sessions *sessions, struct session *session,
                         const struct redirect *redirect);

/* Sends a login on to the node that has its player, with no ticket. */
void redirect_login(struct sessions *sessions, struct session *session,
                    const struct node_address *address);
