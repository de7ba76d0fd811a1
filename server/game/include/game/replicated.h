/* What the game keeps for an entity that clients are shown too. It is plain data. */
#pragma once

#include <content/content.h>

/* The game's bits of `entity_state.dirty`. */
enum {
    DIRTY_STATUSES = FIRST_GAME_DIRTY_BIT,
    DIRTY_SKILLS = FIRST_GAME_DIRTY_BIT << 1, /* which it may cast, or their cooldowns */
};

/* Who did something, as a value that outlives the entity. All zero is nobody. */
struct actor {
    uint32_t id, player_id;
    uint32_t party_id; /* 0 for none */
    uint8_t kind;
    bool is_wild; /* a monster from the table, which is no foe of another such */
};

struct active_status {
    const struct status *status;
    uint32_t start_tick, end_tick;
    uint32_t duration_ms, next_pulse_ms; /* from its start; no pulse comes after its end */
    struct actor source;
};

struct cooldown {
    const struct skill *skill;
    uint32_t ready_tick; /* which may have passed */
};

struct skill_list {
    bool is_any; /* it may cast every skill, and the list is empty */
    const struct skill *const *skills;
    size_t count;
};

/* A projectile, or an area that lingers. */
struct effect_state {
    const struct skill *skill;
    struct actor caster;
    uint32_t end_tick; /* of an area */
};
