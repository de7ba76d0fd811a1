/* Whom a message on the bus is for. No player's text is ever part of one. */
#pragma once

#include <stdint.h>

struct topic {
    char text[32];
};

#define TOPIC_OF_ALL ((struct topic){"all"})

struct topic topic_of_player(uint32_t player_id);
struct topic topic_of_party(uint32_t party_id);
struct topic topic_of_guild(const char *name);
