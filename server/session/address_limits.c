#include "address_limits.h"

#include <stdlib.h>

#include <common/clock.h>
#include <common/memory.h>

static const uint64_t NS_PER_HOUR = 3600 * NS_PER_S;

struct usage {
    struct host network;
    uint32_t connection_count;
    struct token_bucket new_accounts;
};

static struct usage *find_usage(const struct address_limits *limits, struct host host)
{
    struct host network = host_network(host);
    return hash_map_find(limits->usage, KEY_OF(network));
}

static void forget(struct address_limits *limits, struct usage *usage)
{
    free(hash_map_remove(&limits->usage, KEY_OF(usage->network)));
}

bool address_limits_connect(struct address_limits *limits, struct host host)
{
    struct usage *usage = find_usage(limits, host);
    if (!usage) {
        usage = allocate_zeroed(1, sizeof *usage);
        usage->network = host_network(host);
        hash_map_add(&limits->usage, KEY_OF(usage->network), usage);
    }
    if (limits->quota.connections && usage->connection_count >= limits->quota.connections)
        return false;
    usage->connection_count++;
    return true;
}

void address_limits_release(struct address_limits *limits, struct host host)
{
    struct usage *usage = find_usage(limits, host);
    if (--usage->connection_count == 0 && usage->new_accounts.full_at_ns == 0)
        forget(limits, usage);
}

bool address_limits_create_account(struct address_limits *limits, struct host host,
                                   struct rate_clock clock)
{
    uint32_t per_hour = limits->quota.new_accounts_per_hour;
    return !per_hour || token_bucket_take(&find_usage(limits, host)->new_accounts,
                                          (struct rate){NS_PER_HOUR / per_hour, per_hour}, clock);
}

void address_limits_sweep(struct address_limits *limits, struct rate_clock clock)
{
    for (const struct hash_map *at = limits->usage; at;) {
        struct usage *usage = hash_map_value(at);
        at = hash_map_next(at);
        if (usage->connection_count == 0 && usage->new_accounts.full_at_ns <= clock.now_ns)
            forget(limits, usage);
    }
}

void address_limits_free(struct address_limits *limits)
{
    hash_map_clear(&limits->usage, free);
}
