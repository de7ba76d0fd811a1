/* Counts the connections and the new accounts of each address. */
#pragma once

#include <common/hash_map.h>
#include <net/host.h>
#include <session/options.h>

#include "token_bucket.h"

/* Set the quota, and zero the rest. */
struct address_limits {
    struct address_quota quota;
    struct hash_map *usage; /* by network */
};

/* False when the host has all the connections that it may. Otherwise, release it later. */
bool address_limits_connect(struct address_limits *limits, struct host host);
void address_limits_release(struct address_limits *limits, struct host host);

/* For a host that is connected. False when it has made too many accounts of late. */
bool address_limits_create_account(struct address_limits *limits, struct host host,
                                   struct rate_clock clock);

/* Forgets the addresses that have nothing left to count. */
void address_limits_sweep(struct address_limits *limits, struct rate_clock clock);
void address_limits_free(struct address_limits *limits);
