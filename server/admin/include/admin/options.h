/* What the admin port is given. */
#pragma once

#include <cluster/cluster.h>
#include <common/address.h>
#include <session/sessions.h>
#include <world/world.h>

/* Every pointer but the token outlives the admin port. */
struct admin_options {
    struct event_base *events; /* /drain breaks its loop */
    struct address address;
    const char *token;
    const char *data_folder; /* for /reload */
    struct sessions *sessions;
    struct store *store;
    struct cluster *cluster; /* NULL on a lone server */
    const struct world *world;
    uint8_t **commands; /* a growable array of framed Commands, for the next tick */
};
