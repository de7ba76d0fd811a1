/* What the web port is given. */
#pragma once

#include <cluster/cluster.h>
#include <common/address.h>
#include <session/sessions.h>

/* Every pointer outlives the web port. */
struct web_options {
    struct event_base *events;
    struct address address;
    struct sessions *sessions;
    const struct cluster *cluster; /* NULL on a lone server */
    const struct content *content;
    const char *allowed_origins; /* besides our own: with commas between, or "*"; may be NULL */
    bool behind_proxy;
    void *context;
    void (*report)(void *context, struct counter **counters);
    bool (*is_healthy)(void *context, struct failure *failure);
};
