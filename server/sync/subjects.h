/* What there is to say about each entity, decided and encoded once a tick for all who see it. */
#pragma once

#include "policy.h"

enum {
    CACHE_LINE_BYTES = 64
};

/* A byte for each slot. A client's roster is matched against these, so they stay in cache. */
enum news {
    NEWS_MOTION = 1 << 0, /* shifted left by the track */
    NEWS_ANY_MOTION = (NEWS_MOTION << TRACK_COUNT) - 1,
    NEWS_APPEARANCE = 1 << 3,
    NEWS_HEALTH = 1 << 4,
    NEWS_MESSAGES = 1 << 5,
    NEWS_SIGHTING = 1 << 6, /* only while one client's roster is updated */
    NEWS_ALWAYS = 1 << 7,   /* set for every slot, for pairs with unfinished business */
};

/* Bits in the tick's pool. */
struct snippet {
    uint32_t tick; /* for which they hold */
    uint32_t offset_bytes;
    uint32_t bit_count;
};

/* The baseline that every up-to-date client at one level holds. */
struct track {
    struct motion motion;
    uint16_t fingerprint;
    struct snippet relative; /* to the one before; only in the tick of the correction */
    struct snippet whole;
};

/* Most ticks of most entities touch only the head of this, up to the first baseline. */
struct subject {
    uint32_t serial; /* 0 while the slot is free */
    uint32_t id;
    uint32_t look, hp, max_hp;
    uint32_t turned_tick;
    uint16_t heading;
    uint8_t kind;
    bool tracks_agree; /* all levels have the same baseline */
    struct track tracks[TRACK_COUNT];
    uint32_t born_tick;
    struct snippet appearance, health;
    uint8_t name_size;
    uint8_t name[MAX_ENTITY_NAME_BYTES];
};

struct subjects {
    const struct world *world;
    const struct rules *rules;
    uint32_t tick;
    bool tracking, overloaded;

    /* Growable arrays, by slot. */
    struct subject *all;
    uint8_t *news;
    bool *revised; /* in this tick */

    /* The slots whose baselines may go wrong: all others stand still, and cost nothing. */
    uint32_t *restless, *were_restless;

    struct bit_writer pool;
    uint64_t correction_counts[TRACK_COUNT];
};

/* Takes in the world's tick. Baselines are kept only while `tracking`. */
void subjects_update(struct subjects *subjects, bool tracking, bool overloaded);
void subjects_free(struct subjects *subjects);

/* Each is encoded when it is first asked for in a tick. */
const struct snippet *subjects_whole_motion(struct subjects *subjects, uint32_t slot,
                                            uint32_t track);
const struct snippet *subjects_appearance(struct subjects *subjects, uint32_t slot);
const struct snippet *subjects_health(struct subjects *subjects, uint32_t slot);

/* At scale, the time goes on waiting for memory, so loops ask for what they will soon need. */
static inline void subjects_prefetch(const struct subjects *subjects, uint32_t slot)
{
    for (size_t offset = 0; offset < sizeof(struct subject); offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)&subjects->all[slot] + offset);
}

static inline void subjects_copy(const struct subjects *subjects, const struct snippet *snippet,
                                 struct bit_writer *writer)
{
    bits_append(writer, subjects->pool.bytes + snippet->offset_bytes, snippet->bit_count);
}
