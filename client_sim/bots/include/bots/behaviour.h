/* What a bot does, whatever it learns the world from: its mirror in real time, or the server's
 * truth in lock-step. The same seed and the same senses give the same intents on any machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/random.h>
#include <proto/sync.pb-c.h>

enum {
    COOLDOWN_SLOTS = 16 /* skills beyond this share a slot, which only makes a bot wait longer */
};

struct sighting {
    uint32_t id;
    Sl__EntityKind kind;
    struct vec2 position;
    bool can_fight; /* it is known to be alive */
};

/* A bot's link to the world for one tick. */
struct senses {
    struct sighting self;
    struct vec2 scene_size_m;
    const Sl__Welcome *welcome;
    size_t entity_count; /* that `entity_at` gives, which may include itself and the far away */

    void *context;
    struct sighting (*entity_at)(void *context, size_t position);
    bool (*find)(void *context, uint32_t id, struct sighting *found);
    void (*send)(void *context, const Sl__Intent *intent);
};

/* What a bot remembers. Times are in its own ticks. */
struct mind {
    struct rng rng;
    uint32_t number;
    uint32_t tick;

    bool is_walking;
    struct vec2 destination;
    float heading_deg;
    struct vec2 checkpoint; /* where it last made progress */
    uint32_t checkpoint_tick;

    uint32_t target_id; /* 0 for none */
    uint32_t next_search_tick, next_cast_tick, next_chase_tick, next_chat_tick;
    uint32_t skill_ready_ticks[COOLDOWN_SLOTS];
};

struct behaviour {
    const char *name;
    const char *summary;
    void (*decide)(struct mind *mind, const struct senses *senses);
    bool gathers; /* in one spot */
};

/* For --help. */
#define BEHAVIOUR_NAMES "waypoint, steer, fight, crowd, idle, brawl or mixed"

/* Rejects an unknown name as the value of --behaviour. */
const struct behaviour *behaviour_from_option(const char *name);

struct mind mind_create(uint64_t seed, uint32_t number);

/* Once a tick. */
void mind_think(struct mind *mind, const struct behaviour *behaviour, const struct senses *senses);
