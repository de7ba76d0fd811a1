#include "roster.h"

#include <assert.h>

#include "slots.h"

enum {
    ALL_PARTS = PART_WHOLE_MOTION | PART_APPEARANCE | PART_HEALTH,
    MOTION_PARTS = PART_WHOLE_MOTION | PART_RELATIVE_MOTION,
    MAX_SLOTS = 1 << 24,
    MOST_PREFETCHED = 32,
    SPARE_PAIRS = 16,
    LEAST_WHOLE_BITS = 41,
    LEAST_TURN_BITS = 8,
};

static uint8_t nearer_of(uint8_t a, uint8_t b)
{
    return (uint8_t)(a - 1) < (uint8_t)(b - 1) ? a : b; /* unseen wraps round to the farthest */
}

static uint32_t motion_news_for(const struct roster *roster, const struct pair *pair)
{
    bool holds_baseline = roster->gets_baselines && pair->told_level != LEVEL_UNSEEN;
    return holds_baseline ? (uint32_t)NEWS_MOTION << track_of_level(pair->told_level) : 0;
}

/* A pair that has left no longer has a slot: another entity may take that at any time. */
static inline void set_key(struct roster *roster, size_t place, uint32_t slot)
{
    const struct pair *pair = &roster->pairs[place];
    if (pair->level == LEVEL_UNSEEN) {
        roster->keys[place] = NEWS_ALWAYS;
        return;
    }
    uint32_t wanted = NEWS_SIGHTING | motion_news_for(roster, pair);
    wanted |= pair->id == roster->own_id ? 0 : NEWS_MESSAGES;
    wanted |= pair->owed & PART_APPEARANCE ? 0 : NEWS_APPEARANCE;
    wanted |= pair->owed & PART_HEALTH ? 0 : NEWS_HEALTH;
    wanted |= pair->due_since_tick ? NEWS_ALWAYS : 0;
    roster->keys[place] = slot << 8 | wanted;
}

static void start_waiting(struct pair *pair, uint32_t tick)
{
    pair->due_since_tick = pair->due_since_tick ? pair->due_since_tick : tick;
}

static void miss_correction(struct pair *pair)
{
    pair->owed |= pair->owed & PART_RELATIVE_MOTION ? PART_WHOLE_MOTION : 0;
}

static void move_pair(struct roster *roster, size_t to, size_t from)
{
    roster->keys[to] = roster->keys[from];
    roster->pairs[to] = roster->pairs[from];
}

/* Rosters are most of sync's memory, so they keep closer to their size than doubling would. */
static void set_length(struct roster *roster, size_t count)
{
    roster->count = count;
    if (count <= roster->capacity && count + SPARE_PAIRS >= roster->capacity / 2)
        return;
    roster->capacity = count + count / 8 + SPARE_PAIRS;
    roster->keys = reallocate(roster->keys, roster->capacity * sizeof *roster->keys);
    roster->pairs = reallocate(roster->pairs, roster->capacity * sizeof *roster->pairs);
}

/* ---- Taking in a tick ---- */

/* The one loop that visits every pair. */
static void find_stirred(const struct roster *roster, const uint8_t *news, struct review *review)
{
    size_t pair_count = roster->count, count = 0;
    arrsetlen(review->stirred, pair_count);
    const uint32_t *keys = roster->keys;
    uint32_t *stirred = review->stirred;
    for (uint32_t place = 0; place < pair_count; place++) {
        uint32_t key = keys[place];
        stirred[count] = place;
        count += (news[key >> 8] & key) != 0;
    }
    arrsetlen(review->stirred, count);
}

static void prefetch_stirred(const struct roster *roster, const struct review *review)
{
    for (size_t i = 0; i < arrlenu(review->stirred) && i < MOST_PREFETCHED; i++)
        __builtin_prefetch(&roster->pairs[review->stirred[i]]);
}

static void hear(struct review *review, uint32_t slot, uint8_t level)
{
    arrput(review->heard, ((struct sighting){slot, level}));
}

static void take_news(struct roster *roster, uint32_t place, struct subjects *subjects,
                      struct review *review)
{
    struct pair *pair = &roster->pairs[place];
    uint32_t slot = roster_slot(roster, place);
    uint32_t news = subjects->news[slot] & roster->keys[place];
    uint8_t old_level = pair->level;
    if (news & NEWS_SIGHTING) {
        subjects->news[slot] &= (uint8_t)~NEWS_SIGHTING;
        pair->level = review->sighted_levels[slot];
    }
    bool is_corrected = news & NEWS_ANY_MOTION;
    review->correction_count += is_corrected;
    pair->owed |= is_corrected ? PART_RELATIVE_MOTION : 0;
    pair->owed |= news & NEWS_APPEARANCE ? PART_APPEARANCE : 0;
    pair->owed |= news & NEWS_HEALTH ? PART_HEALTH : 0;
    if (news & NEWS_MESSAGES && (pair->told_level || pair->level))
        hear(review, slot, nearer_of(old_level, pair->level));
    if (pair->level == LEVEL_UNSEEN && pair->told_level)
        arrput(review->departed, place);
    if (pair->level == LEVEL_UNSEEN && old_level)
        roster->seen_count--;
}

/* An entity that comes back before its leave was sent keeps its place, so the two cancel. */
static size_t place_for_arrival(struct roster *roster, uint32_t id, const struct review *review)
{
    for (size_t i = 0; i < arrlenu(review->departed); i++)
        if (roster->pairs[review->departed[i]].id == id)
            return review->departed[i];
    size_t place = roster->count;
    set_length(roster, place + 1);
    roster->pairs[place] = (struct pair){.id = id};
    return place;
}

static void take_arrival(struct roster *roster, uint32_t slot, struct subjects *subjects,
                         struct review *review)
{
    assert(slot < MAX_SLOTS);
    size_t place = place_for_arrival(roster, subjects->all[slot].id, review);
    struct pair *pair = &roster->pairs[place];
    pair->level = review->sighted_levels[slot];
    pair->owed = ALL_PARTS;
    start_waiting(pair, subjects->tick);
    roster->seen_count++;
    set_key(roster, place, slot);
    if (subjects->news[slot] & roster->keys[place] & NEWS_MESSAGES)
        hear(review, slot, pair->level);
}

/* Those who came and went before they were told of are never mentioned. */
static void drop_cancelled_enters(struct roster *roster)
{
    size_t kept = roster->told_count;
    for (size_t place = kept; place < roster->count; place++)
        if (roster->pairs[place].level != LEVEL_UNSEEN)
            move_pair(roster, kept++, place);
    set_length(roster, kept);
}

/* ---- What is due ---- */

static uint8_t due_motion(const struct pair *pair, const struct subject *subject)
{
    uint8_t owed = pair->owed & (pair->owed & PART_WHOLE_MOTION ? PART_WHOLE_MOTION : MOTION_PARTS);
    if (pair->level == pair->told_level || owed == PART_WHOLE_MOTION)
        return owed;
    const struct track *held = &subject->tracks[track_of_level(pair->told_level)];
    const struct track *wanted = &subject->tracks[track_of_level(pair->level)];
    if (held == wanted)
        return owed;
    return !owed && motion_equals(&held->motion, &wanted->motion) ? 0 : PART_WHOLE_MOTION;
}

static uint8_t due_parts(const struct roster *roster, const struct pair *pair,
                         const struct subject *subject)
{
    if (pair->level == LEVEL_UNSEEN)
        return 0;
    static const uint8_t details[] = {[LEVEL_NEAR] = PART_APPEARANCE | PART_HEALTH,
                                      [LEVEL_MIDDLE] = PART_APPEARANCE,
                                      [LEVEL_OVERVIEW] = 0};
    uint8_t parts =
        pair->owed & (details[pair->level] | (roster->gets_all_names ? PART_APPEARANCE : 0));
    if (roster->gets_baselines)
        parts |= due_motion(pair, subject);
    return parts;
}

static enum change_section section_for(const struct pair *pair)
{
    if (pair->told_level == LEVEL_UNSEEN)
        return SECTION_ENTERS;
    if (pair->level == pair->told_level)
        return SECTION_STATE;
    bool is_nearer = pair->level != LEVEL_UNSEEN && pair->level < pair->told_level;
    return is_nearer ? SECTION_NEARER : SECTION_FARTHER;
}

/* The shortest that each part can be, so that a line far too long is not even tried. */
static uint32_t least_record_bits(uint32_t parts)
{
    uint32_t bits = ORDER_GAP + 1 + LEVEL_BITS;
    bits += parts & PART_WHOLE_MOTION ? LEAST_WHOLE_BITS : 0;
    bits += parts & PART_RELATIVE_MOTION ? LEAST_TURN_BITS : 0;
    bits += parts & PART_HEALTH ? 2 * (ORDER_HEALTH + 1) : 0;
    return bits;
}

static inline void note_if_due(struct roster *roster, uint32_t place,
                               const struct subjects *subjects, struct review *review)
{
    struct pair *pair = &roster->pairs[place];
    uint32_t slot = roster_slot(roster, place);
    uint8_t parts = due_parts(roster, pair, &subjects->all[slot]);
    if (!parts && pair->level == pair->told_level) {
        pair->due_since_tick = 0;
        set_key(roster, place, slot);
        return;
    }
    start_waiting(pair, subjects->tick);
    review->least_bits += least_record_bits(parts);
    *arraddnptr(review->dues, 1) = (struct due){
        .place = place,
        .waited_ticks = subjects->tick - pair->due_since_tick,
        .section = (uint8_t)section_for(pair),
        .parts = parts,
        .level = nearer_of(pair->told_level, pair->level),
    };
}

void roster_update(struct roster *roster, const struct sighting *sightings, size_t count,
                   struct subjects *subjects, struct review *review)
{
    arrclear(review->dues);
    arrclear(review->heard);
    arrclear(review->departed);
    review->correction_count = review->least_bits = 0;
    COVER_SLOTS(review->sighted_levels, subjects->world);

    /* Sightings pose as news, so one pass finds their pairs too. Those left over are arrivals. */
    for (size_t i = 0; i < count; i++) {
        subjects->news[sightings[i].slot] |= NEWS_SIGHTING;
        review->sighted_levels[sightings[i].slot] = sightings[i].level;
    }
    find_stirred(roster, subjects->news, review);
    prefetch_stirred(roster, review);
    for (size_t i = 0; i < arrlenu(review->stirred); i++)
        take_news(roster, review->stirred[i], subjects, review);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = sightings[i].slot;
        if (subjects->news[slot] & NEWS_SIGHTING && review->sighted_levels[slot] != LEVEL_UNSEEN)
            take_arrival(roster, slot, subjects, review);
        subjects->news[slot] &= (uint8_t)~NEWS_SIGHTING;
    }
    drop_cancelled_enters(roster);
}

void roster_postpone(struct roster *roster, const struct review *review, uint32_t tick)
{
    for (size_t i = 0; i < arrlenu(review->stirred) && review->stirred[i] < roster->told_count;
         i++) {
        uint32_t place = review->stirred[i];
        struct pair *pair = &roster->pairs[place];
        miss_correction(pair);
        start_waiting(pair, tick);
        roster->keys[place] = (pair->level == LEVEL_UNSEEN ? 0 : roster->keys[place]) | NEWS_ALWAYS;
    }
}

void roster_find_dues(struct roster *roster, const struct subjects *subjects, struct review *review)
{
    for (size_t i = 0; i < arrlenu(review->stirred) && review->stirred[i] < roster->told_count; i++)
        note_if_due(roster, review->stirred[i], subjects, review);
    for (uint32_t place = roster->told_count; place < roster->count; place++)
        note_if_due(roster, place, subjects, review);
}

/* ---- After the frame ---- */

static void settle_pair(struct roster *roster, const struct due *due,
                        const struct subjects *subjects)
{
    struct pair *pair = &roster->pairs[due->place];
    uint32_t slot = roster_slot(roster, due->place);
    if (due->chosen) {
        pair->told_level = pair->level;
        pair->due_since_tick = 0;
        pair->owed &= (uint8_t) ~(due->parts | MOTION_PARTS);
        if (due->parts & MOTION_PARTS)
            pair->fingerprint = subjects->all[slot].tracks[track_of_level(pair->level)].fingerprint;
    } else {
        miss_correction(pair);
    }
    set_key(roster, due->place, slot);
}

static void append_to_told(struct roster *roster, uint32_t place)
{
    uint32_t key = roster->keys[place];
    struct pair pair = roster->pairs[place];
    move_pair(roster, place, roster->told_count);
    roster->keys[roster->told_count] = key;
    roster->pairs[roster->told_count++] = pair;
}

static void remove_told(struct roster *roster, uint32_t place)
{
    size_t last = roster->count - 1;
    move_pair(roster, place, --roster->told_count);
    move_pair(roster, roster->told_count, last);
    set_length(roster, last);
}

void roster_settle(struct roster *roster, const struct subjects *subjects,
                   const struct review *review)
{
    const struct due *dues = review->dues;
    for (size_t i = 0; i < arrlenu(dues); i++) {
        settle_pair(roster, &dues[i], subjects);
        if (dues[i].chosen && dues[i].section == SECTION_ENTERS)
            append_to_told(roster, dues[i].place);
    }
    for (size_t i = arrlenu(review->departed); i-- > 0;)
        if (roster->pairs[review->departed[i]].told_level == LEVEL_UNSEEN)
            remove_told(roster, review->departed[i]);
}

uint32_t roster_digest(const struct roster *roster)
{
    uint32_t digest = 0;
    for (uint32_t place = 0; place < roster->told_count; place++) {
        const struct pair *pair = &roster->pairs[place];
        digest = digest_add_entity(digest, pair->id, pair->told_level, pair->fingerprint);
    }
    return digest;
}

void roster_clear(struct roster *roster)
{
    free(roster->keys);
    free(roster->pairs);
    roster->keys = NULL;
    roster->pairs = NULL;
    roster->count = roster->capacity = 0;
    roster->told_count = roster->seen_count = 0;
}

void review_free(struct review *review)
{
    arrfree(review->dues);
    arrfree(review->heard);
    arrfree(review->stirred);
    arrfree(review->departed);
    arrfree(review->sighted_levels);
}
