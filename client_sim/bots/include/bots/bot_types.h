/* What a behaviour works with: what the bot perceives, and what it remembers. */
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

struct scene_portals {
    struct vec2 *centres;
    size_t count;
};

/* A bot's link to the world for one tick. */
struct senses {
    struct sighting self;
    struct vec2 scene_size_m;
    struct scene_portals portals; /* none, unless it travels */
    const Sl__Welcome *welcome;
    size_t entity_count; /* that `entity_at` gives, which may include itself and the far away */

    void *context;
    struct sighting (*entity_at)(void *context, size_t position);
    bool (*find)(void *context, uint32_t id, struct sighting *found);
    void (*send)(void *context, const Sl__Intent *intent);
    bool (*can_cast)(void *context, uint32_t skill_id); /* NULL: as far as the bot knows, any */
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

    uint32_t move_sequence, next_turn_tick; /* of a pilot */

    uint32_t target_id; /* 0 for none */
    uint32_t next_search_tick, next_cast_tick, next_chase_tick, next_chat_tick;
    uint32_t skill_ready_ticks[COOLDOWN_SLOTS];
};
