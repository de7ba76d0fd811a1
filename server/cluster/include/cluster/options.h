/* What a node of a cluster is given. */
#pragma once

#include <session/sessions.h>
#include <world/world.h>

/* Every pointer outlives the node. */
struct cluster_options {
    const char *postgres_url, *nats_url; /* either may hold a password */
    const char *node_name;
    const char *preferred_scenes; /* with commas between; NULL for no preference */
    uint32_t lease_s;
};

/* The parts of the server that a node works through. */
struct cluster_parts {
    struct node_address address;
    const struct world *world;
    struct store *store;
    struct sessions *sessions;
    uint8_t **commands; /* a growable array of framed Commands, for the next tick */
};
