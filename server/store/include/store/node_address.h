/* Where clients find a node of a cluster. */
#pragma once

enum {
    MAX_NODE_ADDRESS_BYTES = 259 /* the longest host name, a colon and a port */
};

/* Each is HOST:PORT. */
struct node_address {
    char game[MAX_NODE_ADDRESS_BYTES + 1], web[MAX_NODE_ADDRESS_BYTES + 1];
};
