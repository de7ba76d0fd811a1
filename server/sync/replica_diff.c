/* Finds what a client is owed in this tick, and makes records of it. */
#include "replica_set.h"

#include "backlog.h"
#include "replica_key.h"

enum {
    MOST_PREFETCHED = 2 * PREFETCHES_AT_ONCE, /* many are in the cache already */
};

/* ---- What a record needs ---- */

/* One client's diff in the making. Only inline functions see it, so it can stay in registers. */
struct diffing {
    const struct entities *entities;
    struct client_diff *diff;
    uint32_t *keys;
    const struct replica_wait *waits;
    const struct pending_replica *pending;
    uint16_t *flags;
    struct record *next_record;
    struct level_change *next_heard;
    uint32_t tick;
    uint32_t followed_tracks; /* none for a client that gets full states */
    uint32_t extra_details;   /* that it gets at every level */
    uint32_t correction_count, left_count;
    bool has_values, has_earlier_leaves;
};

ALWAYS_INLINE uint32_t details_at_level(const struct diffing *job, uint32_t level)
{
    static const uint8_t details[] = {[LEVEL_NEAR] = PART_APPEARANCE | PART_HEALTH,
                                      [LEVEL_MIDDLE] = PART_APPEARANCE,
                                      [LEVEL_OVERVIEW] = 0};
    return details[level] | job->extra_details;
}

/* The usual record, of an entity that stays at its level. */
ALWAYS_INLINE void plan_update(const struct diffing *job, struct record *record)
{
    record->parts = record->owed & (uint8_t)(MOTION_PARTS | details_at_level(job, record->level));
    record->section = record->parts ? SECTION_STATE : SECTION_NONE;
}

ALWAYS_INLINE uint32_t motion_for_new_level(const struct record *record,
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

ALWAYS_INLINE void plan_level_change(const struct diffing *job, struct record *record)
{
    record->section = SECTION_FARTHER;
    if (record->level == LEVEL_UNSEEN)
        return;
    if (record->told_level == LEVEL_UNSEEN)
        record->section = SECTION_ENTERS;
    else if (record->level < record->told_level)
        record->section = SECTION_NEARER;
    uint32_t parts = record->owed & details_at_level(job, record->level);
    if (job->followed_tracks)
        parts |= motion_for_new_level(record, &job->entities->summaries[record->slot]);
    record->parts = (uint8_t)parts;
}

ALWAYS_INLINE uint32_t groups_known(const struct record *record, uint32_t level)
{
    return groups_at_level(level) | (record->is_own && level ? GROUP_OWNER : 0);
}

/* A client assumes the defaults for a group that is new to it, so an empty one needn't be sent. */
ALWAYS_INLINE void plan_values(const struct diffing *job, struct record *record, uint32_t flags)
{
    const struct entity_summary *summary = &job->entities->summaries[record->slot];
    uint32_t known = groups_known(record, record->told_level);
    uint32_t wanted = groups_known(record, record->level);
    uint32_t changed = flags & FLAG_VALUES ? summary->changed_groups & known : 0;
    uint32_t filled = wanted & ~known ? summary->filled_groups & ~known : 0;
    record->whole_groups = (uint8_t)(wanted & ((record->owed_groups & known) | filled));
    record->changed_groups = (uint8_t)(wanted & changed & ~(uint32_t)record->owed_groups);
    record->owed_groups |= (uint8_t)changed;
}

ALWAYS_INLINE void plan_record(const struct diffing *job, struct record *record, uint32_t flags)
{
    if (record->level == record->told_level)
        plan_update(job, record);
    else
        plan_level_change(job, record);
    if (job->has_values)
        plan_values(job, record, flags);
}

/* ---- Fetching ahead ---- */

/* What a change doesn't need is swapped for the flags again, since a branch would be a coin toss.
 */
void replica_set_prefetch(const struct replica_set *set, struct level_changes changes,
                          const struct entities *entities, struct client_diff *diff)
{
    diff->next_set = set;
    for (size_t i = 0; i < changes.count && i < MOST_PREFETCHED; i++) {
        struct level_change change = changes.items[i];
        const struct replicated_entity *entity = entities_at(entities, change.slot);
        bool stays = change.level != LEVEL_UNSEEN;
        bool may_need_head = change.level == LEVEL_NEAR || change.level == LEVEL_MIDDLE;
        const void *flags = &diff->filter.flags[change.slot];
        const void *summaries[] = {flags, &entities->summaries[change.slot]};
        const void *tracks[] = {flags, &entity->tracks[change.level - stays]};
        const void *heads[] = {flags, entity};
        __builtin_prefetch(flags);
        __builtin_prefetch(summaries[stays]);
        __builtin_prefetch(tracks[stays]);
        __builtin_prefetch(heads[may_need_head]);
    }
    prefetch_bytes(set->keys, smaller(set->count * sizeof *set->keys, SCAN_AHEAD_BYTES));
}

/* ---- Making records ---- */

ALWAYS_INLINE bool is_corrected(const struct diffing *job, uint32_t key, uint32_t flags)
{
    return flags >> FLAG_CORRECTED_SHIFT & key & job->followed_tracks;
}

ALWAYS_INLINE void resume_pending(struct record *record, struct replica_wait wait,
                                  const struct pending_replica *pending)
{
    record->id = pending->id;
    record->due_since_tick = pending->due_since_tick;
    record->fingerprint = pending->fingerprint;
    record->level = wait.level;
    record->owed |= wait.owed_motion;
    record->owed_groups = pending->owed_groups;
}

ALWAYS_INLINE void begin_record(struct record *record, uint32_t key, uint32_t place, uint32_t tick)
{
    uint8_t level = told_level_of(key);
    *record = (struct record){
        .place = place,
        .slot = key >> KEY_SLOT_SHIFT,
        .due_since_tick = tick,
        .told_level = level,
        .level = level,
        .owed = ~key & DETAIL_PARTS,
        .is_own = key & KEY_OWN,
    };
}

/* A melee's usual record: a near entity's turn has come, and no more has happened to it than blows.
 * This gives what diff_replica() would, in a third of the steps. */
ALWAYS_INLINE bool resume_wounded(struct diffing *job, uint32_t place)
{
    const uint32_t no_matter =
        FLAG_ALWAYS | FLAG_UNUSUAL | FLAG_ANY_TRACK | FLAG_HEALTH | FLAG_MESSAGES;
    uint32_t key = job->keys[place], slot = key >> KEY_SLOT_SHIFT, flags = job->flags[slot];
    if ((uint8_t)key != (KEY_PENDING | KEY_NEAR_AND_WOUNDED) || flags & ~no_matter)
        return false;
    struct replica_wait wait = job->waits[place];
    struct pending_replica pending = job->pending[place];
    if (wait.level != LEVEL_NEAR || pending.owed_groups)
        return false;
    *job->next_record++ = (struct record){
        .place = place,
        .slot = slot,
        .due_since_tick = pending.due_since_tick,
        .told_level = LEVEL_NEAR,
        .level = LEVEL_NEAR,
        .owed = PART_HEALTH | wait.owed_motion,
        .parts = PART_HEALTH | wait.owed_motion,
        .section = SECTION_STATE,
        .fingerprint = pending.fingerprint,
        .id = pending.id,
    };
    hear(&job->next_heard, slot, LEVEL_NEAR, flags);
    return true;
}

ALWAYS_INLINE void diff_replica(struct diffing *job, uint32_t place)
{
    uint32_t key = job->keys[place], slot = key >> KEY_SLOT_SHIFT, flags = job->flags[slot];
    uint8_t told_level = told_level_of(key);
    struct record *record = job->next_record;
    begin_record(record, key, place, job->tick);
    if (key & KEY_PENDING) {
        resume_pending(record, job->waits[place], &job->pending[place]);
        job->has_earlier_leaves |= record->level == LEVEL_UNSEEN;
        flags = record->level == LEVEL_UNSEEN ? 0 : flags; /* another may have the slot by now */
    }

    bool corrected = is_corrected(job, key, flags);
    uint32_t motion = record->owed & MOTION_PARTS;
    uint32_t next_motion = motion ? PART_WHOLE_MOTION : PART_CORRECTION;
    record->owed =
        (uint8_t)((corrected ? next_motion : motion) | ((record->owed | flags) & DETAIL_PARTS));
    job->correction_count += corrected;
    if (corrected)
        __builtin_prefetch(track_of_key(job->entities, key));

    uint8_t heard_level = record->level;
    if (has_event(flags)) {
        record->level = take_event(job->flags, slot);
        job->left_count += record->level == LEVEL_UNSEEN;
        heard_level = nearer_level(heard_level, record->level);
    }
    if (record->level == LEVEL_UNSEEN) {
        if (told_level == LEVEL_UNSEEN)
            return; /* it came and went before it was told of */
        job->diff->leaving[job->diff->leaving_count++] = record;
    }
    hear(&job->next_heard, slot, heard_level, key & KEY_OWN ? 0 : flags);

    plan_record(job, record, flags);
    if (record->section != SECTION_NONE || record_has_values(record))
        job->next_record++;
    else
        job->keys[place] = make_key(record, told_level, record->owed);
}

/* After a teleport hundreds leave and hundreds arrive, and to compare them all would be slow. One
 * that left in this very tick can be back only in a new slot. */
ALWAYS_INLINE bool may_be_back(const struct diffing *job, uint32_t slot)
{
    return job->has_earlier_leaves || (job->flags[slot] & FLAG_UNUSUAL &&
                                       entities_at(job->entities, slot)->born_tick == job->tick);
}

/* An entity that comes back before its leave was sent keeps its place, so the two cancel. */
ALWAYS_INLINE struct record *record_for_arrival(struct diffing *job, uint32_t slot)
{
    uint32_t id = job->entities->summaries[slot].id;
    size_t candidate_count = may_be_back(job, slot) ? job->diff->leaving_count : 0;
    for (size_t i = 0; i < candidate_count; i++) {
        load_identity(job->diff->leaving[i], job->entities);
        if (job->diff->leaving[i]->id == id)
            return job->diff->leaving[i];
    }
    *job->next_record = (struct record){.id = id, .due_since_tick = job->tick};
    return job->next_record++;
}

ALWAYS_INLINE void diff_arrival(struct diffing *job, struct replica_set *set, uint32_t slot,
                                uint8_t level)
{
    struct record *record = record_for_arrival(job, slot);
    record->slot = slot;
    record->level = level;
    record->is_own = record->id == set->own_id;
    record->owed = DETAIL_PARTS | (job->followed_tracks ? PART_WHOLE_MOTION : 0);
    record->owed_groups = (uint8_t)job->entities->declared_groups;
    set->seen_count++;
    hear(&job->next_heard, slot, level, record->is_own ? 0 : job->flags[slot]);
    plan_record(job, record, 0);
}

static void gather_plain(const struct replica_set *set, const struct entities *entities,
                         struct client_diff *diff)
{
    struct place_list plain = diff->plain;
    ARRAY_RESERVE(diff->plain_corrections, plain.count);
    struct packed_correction *corrections = diff->plain_corrections;
    size_t bits = 0;
    for (size_t i = 0; i < plain.count; i++) {
        corrections[i] = track_of_key(entities, set->keys[plain.places[i]])->correction;
        bits += corrections[i].bit_count;
    }
    plain.places[plain.count] = NO_PLACE;
    diff->plain_bits = bits;
}

/* Only a spectator gets all names. Its overview keys lack the bit that would show what is unusual.
 */
static bool may_have_plain(const struct replica_set *set)
{
    return set->gets_baselines && !set->gets_all_names;
}

void replica_set_diff(struct replica_set *set, struct level_changes changes, size_t most_resumed,
                      const struct entities *entities, struct client_diff *diff)
{
    ARRAY_RESERVE(diff->flagged.places, set->count + 1);
    ARRAY_RESERVE(diff->plain.places, set->count + 1);
    ARRAY_RESERVE(diff->heard, set->count + changes.count + 1);
    diff->leaving_count = diff->heard_count = diff->correction_count = 0;
    diff->waiting_count = diff->newly_pending_count = diff->plain.count = 0;
    dirty_filter_mark_events(&diff->filter, changes);
    if (set->pending_count > most_resumed)
        backlog_sift(set, most_resumed, entities, diff);
    else
        dirty_filter_scan(&diff->filter, set->keys, set->count, may_have_plain(set), &diff->plain,
                          &diff->flagged);
    for (size_t i = 0; i < smaller(diff->plain.count, MOST_PREFETCHED); i++)
        __builtin_prefetch(track_of_key(entities, set->keys[diff->plain.places[i]]));

    size_t flagged_count = diff->flagged.count;
    ARRAY_RESERVE(diff->records, flagged_count + diff->plain.count + changes.count + 1);
    ARRAY_RESERVE(diff->leaving, flagged_count);
    struct diffing job = {
        .entities = entities,
        .diff = diff,
        .keys = set->keys,
        .waits = set->waits,
        .pending = set->pending,
        .flags = diff->filter.flags,
        .next_record = diff->records,
        .next_heard = diff->heard + diff->heard_count,
        .tick = entities->tick,
        .followed_tracks = set->gets_baselines ? KEY_TRACKS : 0,
        .extra_details = set->gets_all_names ? PART_APPEARANCE : 0,
        .has_values = entities->declared_groups != 0,
    };
    const uint32_t *flagged = diff->flagged.places;
    for (size_t i = 0; i < flagged_count; i++)
        if (!resume_wounded(&job, flagged[i]))
            diff_replica(&job, flagged[i]);

    /* The events that no replica took are of entities that have arrived. */
    for (size_t i = 0; i < changes.count; i++) {
        size_t later = smaller(i + PREFETCHES_AT_ONCE, changes.count - 1);
        __builtin_prefetch(&entities->summaries[changes.items[later].slot]);
        uint32_t slot = changes.items[i].slot;
        uint8_t level = has_event(job.flags[slot]) ? take_event(job.flags, slot) : LEVEL_UNSEEN;
        if (level != LEVEL_UNSEEN)
            diff_arrival(&job, set, slot, level);
    }
    dirty_filter_unmark_events(&diff->filter, changes);
    gather_plain(set, entities, diff);
    diff->next_set = NULL;
    set->seen_count -= job.left_count;
    diff->record_count = (size_t)(job.next_record - diff->records);
    diff->heard_count = (size_t)(job.next_heard - diff->heard);
    diff->correction_count += job.correction_count + diff->plain.count;
}

/* Merges from the back, in place. Enters come last, and have no place yet. */
void replica_set_list_plain(const struct replica_set *set, const struct entities *entities,
                            struct client_diff *diff)
{
    struct record *from = diff->records + diff->record_count, *to = from + diff->plain.count;
    size_t leaving_count = diff->leaving_count;
    diff->record_count += diff->plain.count;
    for (; diff->plain.count > 0; diff->plain.count--) {
        uint32_t place = diff->plain.places[diff->plain.count - 1];
        while (from > diff->records &&
               (from[-1].section == SECTION_ENTERS || from[-1].place > place)) {
            *--to = *--from;
            if (leaving_count > 0 && diff->leaving[leaving_count - 1] == from)
                diff->leaving[--leaving_count] = to;
        }
        begin_record(--to, set->keys[place], place, entities->tick);
        to->owed |= to->parts = PART_CORRECTION;
        to->section = SECTION_STATE;
    }
    diff->plain.places[0] = NO_PLACE;
    diff->plain_bits = 0;
}

void client_diff_free(struct client_diff *diff)
{
    arrfree(diff->records);
    arrfree(diff->heard);
    dirty_filter_free(&diff->filter);
    arrfree(diff->plain.places);
    arrfree(diff->plain_corrections);
    arrfree(diff->flagged.places);
    arrfree(diff->leaving);
    arrfree(diff->rows.flags);
    arrfree(diff->rows.matches);
    arrfree(diff->rows.news);
    arrfree(diff->rows.urgencies);
}
