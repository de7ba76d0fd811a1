/* One client's frame: what goes in, within its budget, and the bytes of it. */
#pragma once

#include "state.h"

/* Updates what the client is owed, and builds its frame if it gets one. Clients may be served at
 * once, each by its own worker, and the bytes don't depend on which. */
void frame_serve_client(struct worker *worker, struct sync_client *client);
