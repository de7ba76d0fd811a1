/* What a bot does, whatever it learns the world from: its mirror in real time, or the server's
 * truth in lock-step. The same seed and the same senses give the same intents on any machine. */
#pragma once

#include <bots/bot_types.h>

struct behaviour {
    const char *name;
    const char *summary;
    void (*decide)(struct mind *mind, const struct senses *senses);
    bool gathers;              /* in one spot */
    bool predicts;             /* it steers with `move` */
    bool travels;              /* it needs to know the portals */
    uint32_t bots_per_fighter; /* 0 when none fights */
};

/* Only one that fights looks at anyone else. */
static inline bool behaviour_fights(const struct behaviour *behaviour, uint32_t number)
{
    return behaviour->bots_per_fighter && number % behaviour->bots_per_fighter == 0;
}

/* The Features that a bot asks for at login. */
uint32_t behaviour_features(const struct behaviour *behaviour, uint32_t number,
                            bool asks_for_skills);

/* For --help. */
#define BEHAVIOUR_NAMES "waypoint, steer, pilot, travel, fight, crowd, idle, brawl or mixed"

/* Rejects an unknown name as the value of --behaviour. */
const struct behaviour *behaviour_from_option(const char *name);

struct mind mind_create(uint64_t seed, uint32_t number);

/* Once a tick. */
void mind_think(struct mind *mind, const struct behaviour *behaviour, const struct senses *senses);
