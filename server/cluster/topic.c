#include "topic.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <xxhash.h>

static struct topic numbered(const char *kind, uint64_t number)
{
    struct topic topic = {0};
    snprintf(topic.text, sizeof topic.text, "%s.%" PRIu64, kind, number);
    return topic;
}

struct topic topic_of_player(uint32_t player_id)
{
    return numbered("player", player_id);
}

struct topic topic_of_party(uint32_t party_id)
{
    return numbered("party", party_id);
}

/* Two guilds may share one: the message itself says which it is for. */
struct topic topic_of_guild(const char *name)
{
    return numbered("guild", XXH64(name, strlen(name), 0));
}
