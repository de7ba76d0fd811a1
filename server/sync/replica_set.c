#include "replica_set.h"

enum {
    KEY_TRACKS = FLAG_ANY_TRACK,
    KEY_OWN = FLAG_OWNER,
    KEY_OVERVIEW = 1 << 6,
    KEY_PENDING = FLAG_ALWAYS,
    KEY_SLOT_SHIFT = 8,

    SPARE_REPLICAS = 16,
    MOST_PREFETCHED = 64, /* more records than this mean a crowd, which is in the cache already */
};

struct pending_replica {
    uint32_t id;
    uint32_t due_since_tick;
    uint16_t fingerprint; /* of the baseline that the client holds */
    uint8_t level;        /* the true one */
    uint8_t owed_motion : 3;
    uint8_t owed_groups : GROUP_BITS;
};

static uint8_t told_level_of(uint32_t key)
{
    static const uint8_t levels[KEY_TRACKS + 1] = {
        [FLAG_TRACK] = LEVEL_NEAR, [FLAG_TRACK << 1] = LEVEL_MIDDLE, [FLAG_TRACK << 2] = LEVEL_FAR};
    return (uint8_t)(levels[key & KEY_TRACKS] + ((key & KEY_OVERVIEW) != 0));
}

static uint32_t make_key(const struct record *record, uint32_t told_level, uint32_t owed)
{
    static const uint8_t level_bits[] = {
        [LEVEL_NEAR] = FLAG_TRACK,
        [LEVEL_MIDDLE] = FLAG_TRACK << 1,
        [LEVEL_FAR] = FLAG_TRACK << 2,
        [LEVEL_OVERVIEW] = FLAG_TRACK << 2 | KEY_OVERVIEW,
    };
    return record->slot << KEY_SLOT_SHIFT | level_bits[told_level] | (~owed & DETAIL_PARTS) |
           (record->is_own ? KEY_OWN : 0);
}

/* Keys are most of sync's memory, so they keep closer to their number than doubling would. */
static void fit_capacity(struct replica_set *set, size_t count)
{
    if (count <= set->capacity && count + SPARE_REPLICAS >= set->capacity / 2)
        return;
    set->capacity = (uint32_t)(count + count / 8 + SPARE_REPLICAS);
    set->keys = reallocate(set->keys, set->capacity * sizeof *set->keys);
    if (set->pending)
        set->pending = reallocate(set->pending, set->capacity * sizeof *set->pending);
}

/* ---- What a record needs ---- */

/* Call it while the record still has its slot. */
static void load_identity(struct record *record, const struct entities *entities)
{
    if (record->id)
        return;
    const struct entity_summary *summary = &entities->summaries[record->slot];
    uint32_t track = track_of_level(record->told_level);
    record->id = summary->id;
    record->fingerprint = record->owed & PART_CORRECTION ? summary->previous_fingerprints[track]
                                                         : summary->fingerprints[track];
}

static uint32_t details_at_level(const struct replica_set *set, uint32_t level)
{
    static const uint8_t details[] = {[LEVEL_NEAR] = PART_APPEARANCE | PART_HEALTH,
                                      [LEVEL_MIDDLE] = PART_APPEARANCE,
                                      [LEVEL_OVERVIEW] = 0};
    return details[level] | (set->gets_all_names ? PART_APPEARANCE : 0);
}

static uint32_t groups_known(const struct record *record, uint32_t level)
{
    return groups_at_level(level) | (record->is_own && level ? GROUP_OWNER : 0);
}

/* The usual record, of an entity that stays at its level. */
static inline void plan_update(const struct replica_set *set, struct record *record)
{
    record->parts = record->owed & (uint8_t)(MOTION_PARTS | details_at_level(set, record->level));
    record->section = record->parts ? SECTION_STATE : SECTION_NONE;
}

static uint32_t motion_for_new_level(const struct record *record,
                                     const struct entity_summary *summary)
{
    uint32_t owed = record->owed & MOTION_PARTS;
    if (record->told_level == LEVEL_UNSEEN)
        return PART_WHOLE_MOTION;
    uint32_t held = track_of_level(record->told_level), wanted = track_of_level(record->level);
    if (held == wanted)
        return owed;
    return !owed && tracks_are_equal(summary, held, wanted) ? 0 : PART_WHOLE_MOTION;
}

static void plan_level_change(const struct replica_set *set, struct record *record,
                              const struct entities *entities)
{
    record->section = SECTION_FARTHER;
    if (record->level == LEVEL_UNSEEN)
        return;
    if (record->told_level == LEVEL_UNSEEN)
        record->section = SECTION_ENTERS;
    else if (record->level < record->told_level)
        record->section = SECTION_NEARER;
    uint32_t parts = record->owed & details_at_level(set, record->level);
    if (set->gets_baselines)
        parts |= motion_for_new_level(record, &entities->summaries[record->slot]);
    record->parts = (uint8_t)parts;
}

/* A client assumes the defaults for a group that is new to it, so an empty one needn't be sent. */
static void plan_values(struct record *record, const struct entities *entities, uint32_t changed)
{
    uint32_t known = groups_known(record, record->told_level);
    uint32_t wanted = groups_known(record, record->level);
    uint32_t filled = wanted & ~known ? entities->summaries[record->slot].filled_groups : 0;
    record->whole_groups = (uint8_t)(wanted & ((record->owed_groups & known) | (filled & ~known)));
    record->changed_groups = (uint8_t)(wanted & known & changed & ~record->owed_groups);
    record->owed_groups |= (uint8_t)(changed & known);
}

static inline void plan_record(const struct replica_set *set, struct record *record,
                               const struct entities *entities, uint32_t flags)
{
    if (record->level == record->told_level)
        plan_update(set, record);
    else
        plan_level_change(set, record, entities);
    if (entities->declared_groups)
        plan_values(record, entities,
                    flags & FLAG_VALUES ? entities->summaries[record->slot].changed_groups : 0);
}

static bool is_due(const struct record *record)
{
    return record->section != SECTION_NONE || record_has_values(record);
}

/* ---- Taking in a tick ---- */

/* The one loop that visits every pair. */
static size_t find_flagged(const struct replica_set *set, const uint16_t *flags, uint32_t *places)
{
    const uint32_t *keys = set->keys;
    size_t count = 0;
#pragma GCC unroll 4
    for (uint32_t place = 0, end = set->count; place < end; place++) {
        uint32_t key = keys[place];
        places[count] = place;
        count += (uint8_t)(flags[key >> KEY_SLOT_SHIFT] & key) != 0;
    }
    return count;
}

static void prefetch_flagged(const struct replica_set *set, const struct entities *entities,
                             const uint32_t *places, size_t count)
{
    for (size_t i = 0; i < count && count <= MOST_PREFETCHED; i++) {
        uint32_t key = set->keys[places[i]];
        const struct replicated_entity *entity = entities_at(entities, key >> KEY_SLOT_SHIFT);
        __builtin_prefetch(&entity->tracks[(key & KEY_TRACKS) / 2]);
    }
}

/* An AOI event is marked as dirty flags, so that one scan finds both kinds of change. The spare
 * bits hold the new level, plus one. */
static void mark_event(struct client_diff *diff, const struct entities *entities,
                       struct level_change change)
{
    diff->flags[change.slot] = (uint16_t)(entities->flags[change.slot] | FLAG_ANY_TRACK |
                                          (change.level + 1) << FLAG_SPARE_SHIFT);
    __builtin_prefetch(&entities->summaries[change.slot]);
}

static uint8_t take_event(struct client_diff *diff, const struct entities *entities, uint32_t slot)
{
    uint8_t level = (uint8_t)((diff->flags[slot] >> FLAG_SPARE_SHIFT) - 1);
    diff->flags[slot] = entities->flags[slot];
    return level;
}

static void hear(struct client_diff *diff, const struct record *record, uint32_t flags,
                 uint8_t level)
{
    diff->heard[diff->heard_count] = level_change_of(record->slot, level);
    diff->heard_count += (flags & FLAG_MESSAGES) && !record->is_own;
}

static void resume_pending(struct record *record, const struct pending_replica *pending)
{
    record->id = pending->id;
    record->due_since_tick = pending->due_since_tick;
    record->fingerprint = pending->fingerprint;
    record->level = pending->level;
    record->owed |= pending->owed_motion;
    record->owed_groups = pending->owed_groups;
}

/* Fills in the next record. Returns false if the client needs none. */
static inline bool diff_replica(struct replica_set *set, uint32_t place,
                                const struct entities *entities, struct client_diff *diff)
{
    uint32_t key = set->keys[place], slot = key >> KEY_SLOT_SHIFT, flags = diff->flags[slot];
    uint8_t told_level = told_level_of(key);
    struct record *record = &diff->records[diff->record_count];
    *record = (struct record){
        .place = place,
        .slot = slot,
        .due_since_tick = entities->tick,
        .told_level = told_level,
        .level = told_level,
        .owed = ~key & DETAIL_PARTS,
        .is_own = key & KEY_OWN,
    };
    if (key & KEY_PENDING) {
        resume_pending(record, &set->pending[place]);
        flags = record->level == LEVEL_UNSEEN ? 0 : flags; /* another may have the slot by now */
    }

    bool is_corrected = (flags >> FLAG_CORRECTED_SHIFT & key & KEY_TRACKS) && set->gets_baselines;
    uint32_t motion = record->owed & MOTION_PARTS;
    motion = !is_corrected ? motion : motion ? PART_WHOLE_MOTION : PART_CORRECTION;
    record->owed = (uint8_t)(motion | ((record->owed | flags) & DETAIL_PARTS));
    diff->correction_count += is_corrected;

    uint8_t old_level = record->level;
    if (flags >> FLAG_SPARE_SHIFT) {
        load_identity(record, entities);
        record->level = take_event(diff, entities, slot);
        set->seen_count -= record->level == LEVEL_UNSEEN;
    }
    if (record->level == LEVEL_UNSEEN) {
        if (told_level == LEVEL_UNSEEN)
            return false; /* it came and went before it was told of */
        arrput(diff->leaving, (uint32_t)diff->record_count);
    }
    hear(diff, record, flags, nearer_level(old_level, record->level));

    plan_record(set, record, entities, flags);
    if (!is_due(record))
        set->keys[place] = make_key(record, told_level, record->owed);
    return is_due(record);
}

/* An entity that comes back before its leave was sent keeps its place, so the two cancel. */
static struct record *record_for_arrival(const struct entities *entities, struct client_diff *diff,
                                         uint32_t id)
{
    for (size_t i = 0; i < arrlenu(diff->leaving); i++)
        if (diff->records[diff->leaving[i]].id == id)
            return &diff->records[diff->leaving[i]];
    struct record *record = &diff->records[diff->record_count++];
    *record = (struct record){.id = id, .due_since_tick = entities->tick};
    return record;
}

static void diff_arrival(struct replica_set *set, uint32_t slot, uint8_t level,
                         const struct entities *entities, struct client_diff *diff)
{
    struct record *record = record_for_arrival(entities, diff, entities->summaries[slot].id);
    record->slot = slot;
    record->level = level;
    record->is_own = record->id == set->own_id;
    record->owed = DETAIL_PARTS | (set->gets_baselines ? PART_WHOLE_MOTION : 0);
    record->owed_groups = (uint8_t)entities->declared_groups;
    set->seen_count++;
    hear(diff, record, entities->flags[slot], level);
    plan_record(set, record, entities, 0);
    __builtin_prefetch(&entities_at(entities, slot)->tracks[track_of_level(level)]);
}

void replica_set_diff(struct replica_set *set, struct level_changes changes,
                      const struct entities *entities, struct client_diff *diff)
{
    for (size_t i = 0; i < changes.count; i++)
        mark_event(diff, entities, changes.items[i]);
    arrsetcap(diff->flagged, set->count + 1);
    size_t flagged_count = find_flagged(set, diff->flags, diff->flagged);
    prefetch_flagged(set, entities, diff->flagged, flagged_count);

    arrsetcap(diff->records, flagged_count + changes.count + 1);
    arrsetcap(diff->heard, flagged_count + changes.count + 1);
    arrclear(diff->leaving);
    diff->record_count = diff->heard_count = diff->correction_count = 0;
    for (size_t i = 0; i < flagged_count; i++)
        diff->record_count += diff_replica(set, diff->flagged[i], entities, diff);

    /* The events that no replica took are of entities that have arrived. */
    for (size_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes.items[i].slot;
        if (!(diff->flags[slot] >> FLAG_SPARE_SHIFT))
            continue;
        uint8_t level = take_event(diff, entities, slot);
        if (level != LEVEL_UNSEEN)
            diff_arrival(set, slot, level, entities, diff);
    }
}

/* ---- After the frame ---- */

static inline void keep_pending(struct replica_set *set, uint32_t place, struct record *record,
                                const struct entities *entities)
{
    if (!set->pending)
        set->pending = reallocate(NULL, set->capacity * sizeof *set->pending);
    load_identity(record, entities);
    uint32_t motion =
        record->owed & PART_CORRECTION ? PART_LATE_CORRECTION : record->owed & MOTION_PARTS;
    set->keys[place] = make_key(record, record->told_level, record->owed) | KEY_PENDING;
    set->pending[place] = (struct pending_replica){
        .id = record->id,
        .due_since_tick = record->due_since_tick,
        .fingerprint = record->fingerprint,
        .level = record->level,
        .owed_motion = motion & MOTION_PARTS,
        .owed_groups = record->owed_groups & ((1U << GROUP_BITS) - 1),
    };
    set->pending_count++;
}

static uint32_t key_once_sent(const struct record *record)
{
    return make_key(record, record->level, record->owed & ~(uint32_t)record->parts);
}

/* As the client does: from the highest place to the lowest, the last entry fills each hole. */
static void remove_leavers(struct replica_set *set, const struct client_diff *diff)
{
    for (size_t i = arrlenu(diff->leaving); i-- > 0;) {
        const struct record *record = &diff->records[diff->leaving[i]];
        if (!record->chosen || record->level != LEVEL_UNSEEN)
            continue;
        uint32_t last = --set->count;
        set->keys[record->place] = set->keys[last];
        if (set->keys[last] & KEY_PENDING)
            set->pending[record->place] = set->pending[last];
    }
}

void replica_set_commit(struct replica_set *set, const struct entities *entities,
                        const struct client_diff *diff)
{
    struct record *record = diff->records, *end = record + diff->record_count;
    set->pending_count = 0;
    for (; record < end && record->section != SECTION_ENTERS; record++) {
        if (record->chosen)
            set->keys[record->place] = key_once_sent(record);
        else
            keep_pending(set, record->place, record, entities);
    }

    struct record *enters = record;
    set->count = set->told_count;
    fit_capacity(set, set->count + (size_t)(end - enters));
    for (record = enters; record < end; record++)
        if (record->chosen)
            set->keys[set->count++] = key_once_sent(record);
    remove_leavers(set, diff);
    set->told_count = set->count;
    for (record = enters; record < end; record++)
        if (!record->chosen)
            keep_pending(set, set->count++, record, entities);

    if (set->pending && set->pending_count == 0) {
        free(set->pending);
        set->pending = NULL;
    }
}

uint32_t replica_set_digest(const struct replica_set *set, const struct entities *entities)
{
    uint32_t digest = 0;
    for (uint32_t place = 0; place < set->told_count; place++) {
        uint32_t key = set->keys[place], level = told_level_of(key);
        const struct entity_summary *summary = &entities->summaries[key >> KEY_SLOT_SHIFT];
        bool is_pending = key & KEY_PENDING;
        uint32_t id = is_pending ? set->pending[place].id : summary->id;
        uint16_t fingerprint = is_pending ? set->pending[place].fingerprint
                                          : summary->fingerprints[track_of_level(level)];
        digest = digest_add_entity(digest, id, level, set->gets_baselines ? fingerprint : 0);
    }
    return digest;
}

uint32_t replica_set_slot(const struct replica_set *set, uint32_t place)
{
    uint32_t key = set->keys[place];
    bool has_left = key & KEY_PENDING && set->pending[place].level == LEVEL_UNSEEN;
    return has_left ? NO_SLOT : key >> KEY_SLOT_SHIFT;
}

void replica_set_clear(struct replica_set *set)
{
    free(set->keys);
    free(set->pending);
    *set = (struct replica_set){.gets_baselines = set->gets_baselines,
                                .gets_all_names = set->gets_all_names};
}

void client_diff_begin_tick(struct client_diff *diff, const struct entities *entities)
{
    arrsetlen(diff->flags, arrlenu(entities->flags));
    memcpy(diff->flags, entities->flags, arrlenu(entities->flags) * sizeof *diff->flags);
}

void client_diff_free(struct client_diff *diff)
{
    arrfree(diff->records);
    arrfree(diff->heard);
    arrfree(diff->flags);
    arrfree(diff->flagged);
    arrfree(diff->leaving);
}
