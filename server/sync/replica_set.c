/* Keeps a set in step with what its client was sent. replica_diff.c finds what it is owed. */
#include "replica_set.h"

#include "replica_key.h"

enum {
    SPARE_REPLICAS = 16
};

static void fit_pending(struct replica_set *set)
{
    set->waits = reallocate(set->waits, set->capacity * sizeof *set->waits);
    set->pending = reallocate(set->pending, set->capacity * sizeof *set->pending);
}

static void free_pending(struct replica_set *set)
{
    free(set->waits);
    free(set->pending);
    set->waits = NULL;
    set->pending = NULL;
}

/* Keys are most of sync's memory, so they keep closer to their number than doubling would. */
static void fit_capacity(struct replica_set *set, size_t count)
{
    if (count <= set->capacity && count + SPARE_REPLICAS >= set->capacity / 2)
        return;
    set->capacity = (uint32_t)(count + count / 8 + SPARE_REPLICAS);
    set->keys = reallocate(set->keys, set->capacity * sizeof *set->keys);
    if (set->pending)
        fit_pending(set);
}

/* ---- After the frame ---- */

ALWAYS_INLINE void keep_pending(struct replica_set *set, uint32_t place, struct record *record,
                                const struct entities *entities)
{
    if (!set->pending)
        fit_pending(set);
    load_identity(record, entities);
    uint32_t motion =
        record->owed & PART_CORRECTION ? PART_LATE_CORRECTION : record->owed & MOTION_PARTS;
    bool may_wait = !record->is_own && record->level != LEVEL_UNSEEN;
    uint32_t head_start_ticks =
        may_wait ? urgency_ticks(0, nearer_level(record->told_level, record->level),
                                 entities->config->tick_hz)
                 : CANNOT_WAIT;
    set->keys[place] = make_key(record, record->told_level, record->owed) | KEY_PENDING;
    set->pending[place] = (struct pending_replica){
        .id = record->id,
        .due_since_tick = record->due_since_tick,
        .fingerprint = record->fingerprint,
        .owed_groups = record->owed_groups,
    };
    set->waits[place] = (struct replica_wait){
        .urgent_since_tick = (uint16_t)(record->due_since_tick - head_start_ticks),
        .level = record->level,
        .owed_motion = (uint8_t)motion,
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
    for (size_t i = diff->leaving_count; i-- > 0;) {
        const struct record *record = diff->leaving[i];
        if (!record->chosen || record->level != LEVEL_UNSEEN)
            continue;
        uint32_t last = --set->count;
        set->keys[record->place] = set->keys[last];
        if (set->keys[last] & KEY_PENDING) {
            set->waits[record->place] = set->waits[last];
            set->pending[record->place] = set->pending[last];
        }
    }
}

void replica_set_commit(struct replica_set *set, const struct entities *entities,
                        const struct client_diff *diff)
{
    struct record *record = diff->records, *end = record + diff->record_count;
    set->pending_count = (uint32_t)diff->waiting_count;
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

    if (set->pending && set->pending_count == 0)
        free_pending(set);
}

uint32_t replica_set_digest(const struct replica_set *set, const struct entities *entities)
{
    uint32_t digest = 0;
    for (uint32_t place = 0; place < set->told_count; place++) {
        uint32_t later_key = set->keys[smaller(place + PREFETCHES_AT_ONCE, set->told_count - 1)];
        __builtin_prefetch(&entities->summaries[later_key >> KEY_SLOT_SHIFT]);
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
    bool has_left = key & KEY_PENDING && set->waits[place].level == LEVEL_UNSEEN;
    return has_left ? NO_SLOT : key >> KEY_SLOT_SHIFT;
}

void replica_set_clear(struct replica_set *set)
{
    free(set->keys);
    free_pending(set);
    *set = (struct replica_set){.gets_baselines = set->gets_baselines,
                                .gets_all_names = set->gets_all_names};
}
