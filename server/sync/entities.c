#include "entities.h"

#include <assert.h>

#include "baseline.h"
#include "byte_marks.h"

/* What an overloaded server multiplies each level's tolerance by. */
static const float OVERLOAD_SLACK[TRACK_COUNT] = {1, 2, 4};

enum {
    STEERING_TICKS = 2, /* an entity counts as steering for this long after its heading changed */
    ALL_TRACKS_EQUAL = (1 << TRACK_COUNT) - 1,
    PREFETCH_DISTANCE = 4,
    MOST_RECOVERY_TICKS = 10,
    LEAST_RECOVERED_SLOTS = 4096, /* in a tick */
};

static_assert(sizeof(struct replicated_entity) == (size_t)(1 + TRACK_COUNT) * CACHE_LINE_BYTES,
              "the head and each track are one cache line");

struct entities entities_make(const struct world *world, const struct sync_config *config)
{
    const struct content *content = world_content(world);
    struct entities entities = {.world = world, .content = content, .config = config};
    entities.declared_groups = content->status_count ? GROUP_STATUSES : 0;
    for (size_t i = 0; i < content->property_count; i++)
        entities.declared_groups |= group_of_audience(content->properties[i].audience);
    return entities;
}

void entities_free(struct entities *entities)
{
    for (size_t i = 0; i < arrlenu(entities->pages); i++)
        free(entities->pages[i]);
    arrfree(entities->pages);
    arrfree(entities->flags);
    arrfree(entities->summaries);
    arrfree(entities->ticks_to_visit);
}

/* ---- Baselines ---- */

static struct baseline_query query_for(const struct entities *entities,
                                       const struct entity_state *state)
{
    uint32_t turned_tick = entities_at(entities, state->slot)->turned_tick;
    return (struct baseline_query){
        .config = entities->config,
        .entity = state,
        .tick = entities->tick,
        .steering = entities->tick - turned_tick < STEERING_TICKS,
    };
}

static void start_tracks(struct entities *entities, const struct entity_state *state)
{
    struct replicated_entity *entity = entities_at(entities, state->slot);
    struct entity_summary *summary = &entities->summaries[state->slot];
    struct baseline_query query = query_for(entities, state);
    struct motion motion = baseline_of_truth(&query, NULL);
    for (uint32_t track = 0; track < TRACK_COUNT; track++) {
        entity->tracks[track].motion = motion;
        summary->fingerprints[track] = motion_fingerprint(&motion);
    }
    summary->equal_tracks = ALL_TRACKS_EQUAL;
    entity->tracks_agree = true;
}

static void compare_tracks(struct replicated_entity *entity, struct entity_summary *summary)
{
    summary->equal_tracks = 0;
    for (uint32_t track = 0; track < TRACK_COUNT; track++) {
        uint32_t a = (track + 1) % TRACK_COUNT, b = (track + 2) % TRACK_COUNT;
        if (summary->fingerprints[a] == summary->fingerprints[b] &&
            motion_equals(&entity->tracks[a].motion, &entity->tracks[b].motion))
            summary->equal_tracks |= (uint8_t)(1 << track);
    }
    entity->tracks_agree = summary->equal_tracks == ALL_TRACKS_EQUAL;
}

static struct packed_correction pack_correction(const struct track *track,
                                                const struct baseline_query *query,
                                                const struct correction *correction)
{
    uint8_t bytes[MAX_MOTION_BYTES + BITS_SLACK_BYTES];
    struct bit_packer start = {.at = bytes}, packer = start;
    struct motion_context context = config_context(query->config, query->track, query->tick);
    if (correction->is_turn)
        motion_pack_turn(&packer, correction->turn);
    else
        motion_pack_relative(&packer, &track->motion, &track->previous, &context);
    size_t count = bits_packed_since(&packer, start);
    if (count > MAX_PACKED_CORRECTION_BITS)
        return (struct packed_correction){0};
    uint64_t bits = packer.latest & ((UINT64_C(1) << count) - 1);
    return (struct packed_correction){bits & ((UINT64_C(1) << BITS_AT_ONCE) - 1), (uint8_t)count};
}

static void correct(struct entities *entities, const struct baseline_query *query,
                    struct batch_scratch *scratch)
{
    uint32_t slot = query->entity->slot;
    struct replicated_entity *entity = entities_at(entities, slot);
    struct track *track = &entity->tracks[query->track];
    const struct motion *nearer = query->track > 0 ? &track[-1].motion : NULL;
    struct correction correction = baseline_correct(query, &track->motion, nearer);
    track->previous = track->motion;
    track->motion = correction.motion;
    track->correction = pack_correction(track, query, &correction);
    scratch->correction_counts[query->track]++;

    struct entity_summary *summary = &entities->summaries[slot];
    summary->fingerprints[query->track] = motion_fingerprint(&track->motion);
    compare_tracks(entity, summary);
    entities->flags[slot] |= (uint16_t)((FLAG_TRACK | 1 << FLAG_CORRECTED_SHIFT) << query->track);
    entities->flags[slot] |= track->correction.bit_count ? 0 : FLAG_UNUSUAL;
}

static bool is_thinned(const struct entities *entities, uint32_t slot)
{
    return entities->overloaded && slot >= entities->first_thinned_slot;
}

static float slack_of(const struct entities *entities, const struct baseline_query *query)
{
    return is_thinned(entities, query->entity->slot) ? OVERLOAD_SLACK[query->track] : 1;
}

/* The farthest level goes first: it is the last to learn of a new leg, so it most often says 0. */
static uint32_t count_safe_ticks(const struct entities *entities,
                                 const struct replicated_entity *entity,
                                 struct baseline_query query)
{
    uint32_t ticks = MAX_STEADY_STRIDES;
    for (uint32_t count = entity->tracks_agree ? 1 : TRACK_COUNT; count > 0 && ticks > 0; count--) {
        query.track = count - 1;
        ticks = baseline_safe_ticks(&query, &entity->tracks[query.track].motion,
                                    slack_of(entities, &query), ticks);
    }
    return ticks;
}

/* Returns in how many ticks they must be checked again, unless something notable happens to the
 * entity first. 0 is never. */
static uint32_t check_tracks(struct entities *entities, const struct entity_state *state,
                             struct batch_scratch *scratch)
{
    struct replicated_entity *entity = entities_at(entities, state->slot);
    struct baseline_query query = query_for(entities, state);
    bool is_at_rest = state->speed_m_s == 0;
    for (; query.track < TRACK_COUNT; query.track++) {
        const struct motion *held = &entity->tracks[query.track].motion;
        if (!baseline_is_good(&query, held, slack_of(entities, &query)))
            correct(entities, &query, scratch);
        is_at_rest = is_at_rest && motion_is_at_rest(held, entities->tick);
        if (entity->tracks_agree)
            break; /* what is good for one level is good for those farther */
    }
    if (!is_at_rest)
        return count_safe_ticks(entities, entity, query) + 1;

    /* Without the slack, a far baseline may be wrong. Recovery looks at all that have a visit
     * ahead. */
    return is_thinned(entities, state->slot) && !entity->tracks_agree ? UINT8_MAX : 0;
}

/* ---- Everything else ---- */

bool property_is_default(const struct property *property, union property_value value)
{
    if (property->type == PROPERTY_TEXT)
        return strcmp(value.text, property->default_value.text) == 0;
    if (property->type == PROPERTY_FLOAT)
        return value.number == property->default_value.number;
    return value.integer == property->default_value.integer;
}

static uint8_t find_filled_groups(const struct entities *entities, const struct entity_state *state)
{
    size_t status_count = 0;
    if (entities->declared_groups & GROUP_STATUSES)
        world_statuses(entities->world, state->slot, &status_count);
    uint32_t groups = status_count ? GROUP_STATUSES : 0;
    for (size_t i = 0; i < state->property_count; i++) {
        const struct property *property =
            &entities->content->properties[state->properties[i].index];
        if (!property_is_default(property, state->properties[i].value))
            groups |= group_of_audience(property->audience);
    }
    return (uint8_t)groups;
}

static void notice_values(struct entities *entities, const struct entity_state *state)
{
    uint32_t changed = state->dirty >> AUDIENCE_OWNER & (GROUP_STATUSES - 1);
    changed |= state->dirty & DIRTY_STATUSES ? GROUP_STATUSES : 0;
    if (!changed)
        return;
    uint32_t flags = FLAG_VALUES | FLAG_OWNER | FLAG_UNUSUAL;
    for (uint32_t track = 0; track < TRACK_COUNT; track++)
        flags |= changed & groups_at_level(track + 1) ? (uint32_t)FLAG_TRACK << track : 0;
    entities->flags[state->slot] |= (uint16_t)flags;
    entities->summaries[state->slot].changed_groups = (uint8_t)changed;
    entities->summaries[state->slot].filled_groups = find_filled_groups(entities, state);
}

/* A longer name is cut between two characters. */
static uint8_t sendable_size(const char *name)
{
    uint8_t size = (uint8_t)strnlen(name, MAX_ENTITY_NAME_BYTES);
    while (size > 0 && ((uint8_t)name[size] & 0xc0) == 0x80)
        size--;
    return size;
}

static void introduce(struct entities *entities, const struct entity_state *state)
{
    struct replicated_entity *entity = entities_at(entities, state->slot);
    *entity = (struct replicated_entity){
        .serial = state->serial,
        .heading = state->heading,
        .born_tick = entities->tick,
        .name_size = sendable_size(state->name),
    };
    entities->flags[state->slot] |= FLAG_UNUSUAL;
    memcpy(entity->name, state->name, smaller(entity->name_size, INLINE_NAME_BYTES));
    entities->summaries[state->slot] = (struct entity_summary){
        .id = state->id,
        .kind = state->kind,
        .filled_groups = find_filled_groups(entities, state),
    };
    start_tracks(entities, state);
}

static void notice_changes(struct entities *entities, const struct entity_state *state)
{
    struct replicated_entity *entity = entities_at(entities, state->slot);
    if (entity->serial != state->serial)
        introduce(entities, state);
    if (entity->look != state->look)
        entities->flags[state->slot] |= FLAG_APPEARANCE;
    if (entity->hp != state->hp || entity->max_hp != state->max_hp)
        entities->flags[state->slot] |= FLAG_HEALTH;
    if (entity->heading != state->heading)
        entity->turned_tick = entities->tick;
    entity->look = state->look;
    entity->hp = state->hp;
    entity->max_hp = state->max_hp;
    entity->heading = state->heading;
    notice_values(entities, state);
}

/* ---- A tick ---- */

static void cover_slots(struct entities *entities)
{
    /* Whole words of them, and at least one, so that slot 0 can always be read. */
    size_t count = ((size_t)world_slot_limit(entities->world) / WORD_BITS + 1) * WORD_BITS;
    ARRAY_COVER(entities->flags, count);
    ARRAY_COVER(entities->summaries, count);
    ARRAY_COVER(entities->ticks_to_visit, count);
    while (arrlenu(entities->pages) * ENTITIES_IN_PAGE < count) {
        size_t bytes = ENTITIES_IN_PAGE * sizeof(struct replicated_entity);
        void *page = aligned_alloc(sizeof(struct replicated_entity), bytes);
        if (!page)
            abort_out_of_memory();
        arrput(entities->pages, memset(page, 0, bytes));
    }
}

/* For entities that were there before anyone kept their baselines. */
static void restart_tracks(struct entities *entities, struct slot_list slots)
{
    for (size_t i = 0; i < slots.count; i++) {
        const struct entity_state *state = world_entity(entities->world, slots.slots[i]);
        if (entities_at(entities, state->slot)->serial == state->serial)
            start_tracks(entities, state);
        entities->ticks_to_visit[state->slot] = 1;
    }
}

/* Takes an overload's slack away from some more entities. For all at once, the corrections would be
 * three ticks' worth, and would overload the server again. */
static void recover_some(struct entities *entities)
{
    size_t count = arrlenu(entities->ticks_to_visit), first = entities->first_thinned_slot;
    size_t step = larger(count / MOST_RECOVERY_TICKS + 1, LEAST_RECOVERED_SLOTS);
    size_t end = smaller(first + step, count);
    for (size_t slot = first; slot < end; slot++)
        entities->ticks_to_visit[slot] = entities->ticks_to_visit[slot] ? 1 : 0; /* now, or never */
    entities->first_thinned_slot = (uint32_t)end;
    entities->overloaded = end < count;
}

size_t entities_begin_tick(struct entities *entities, bool tracking, bool overloaded)
{
    bool is_fresh_start = entities->tick == 0 || (tracking && !entities->tracking);
    entities->tick = world_tick(entities->world);
    entities->tracking = tracking;
    entities->notable = world_notable_slots(entities->world);
    if (overloaded) {
        entities->overloaded = true;
        entities->first_thinned_slot = 0;
    } else if (entities->overloaded) {
        recover_some(entities);
    }
    cover_slots(entities);

    for (uint32_t index = 0; is_fresh_start && index < world_scene_limit(entities->world); index++)
        restart_tracks(entities, world_scene(entities->world, index).entities);
    return (arrlenu(entities->flags) + BATCH_SLOTS - 1) / BATCH_SLOTS;
}

/* Returns its `ticks_to_visit`. */
static uint32_t update_entity(struct entities *entities, const struct entity_state *state,
                              struct batch_scratch *scratch)
{
    if (state->removed) {
        entities_at(entities, state->slot)->serial = 0;
        return 0;
    }
    notice_changes(entities, state);
    return entities->tracking ? check_tracks(entities, state, scratch) : 0;
}

/* Counts down to each slot's next visit, and lists those that are due. */
static size_t list_visits(struct entities *entities, size_t first, size_t end, uint32_t *slots)
{
    uint8_t *ticks_to_visit = entities->ticks_to_visit, are_due[WORD_BITS];
    uint16_t *flags = entities->flags;
    size_t slot_limit = world_slot_limit(entities->world);
    uint32_t *next = slots;
    for (size_t slot = first; slot < end; slot += WORD_BITS) {
        for (size_t i = 0; i < WORD_BITS; i++)
            flags[slot + i] = FLAG_ALWAYS;
        for (size_t i = 0; i < WORD_BITS; i++) {
            uint8_t ticks = ticks_to_visit[slot + i];
            are_due[i] = ticks == 1;
            ticks_to_visit[slot + i] = (uint8_t)(ticks - (ticks > 0));
        }
        uint64_t word = slot < slot_limit ? entities->notable[slot / WORD_BITS] : 0;
        next = list_places(next, word | bytes_marked(are_due, 1), slot);
    }
    return (size_t)(next - slots);
}

ALWAYS_INLINE void prefetch_visit(const struct entities *entities, uint32_t slot,
                                  const struct entity_state *state)
{
    prefetch_span(&state->serial, sizeof *state - offsetof(struct entity_state, serial));
    prefetch_bytes(entities_at(entities, slot), sizeof(struct replicated_entity));
    __builtin_prefetch(&entities->summaries[slot]);
}

void entities_update_batch(struct entities *entities, size_t batch, struct batch_scratch *scratch)
{
    size_t first = batch * BATCH_SLOTS;
    size_t count = list_visits(
        entities, first, smaller(first + BATCH_SLOTS, arrlenu(entities->flags)), scratch->slots);
    for (size_t i = 0; i < count; i++)
        scratch->states[i] = world_entity(entities->world, scratch->slots[i]);

    for (size_t i = 0; i < count; i++) {
        size_t ahead = i + PREFETCH_DISTANCE;
        if (ahead < count)
            prefetch_visit(entities, scratch->slots[ahead], scratch->states[ahead]);
        entities->ticks_to_visit[scratch->slots[i]] =
            (uint8_t)update_entity(entities, scratch->states[i], scratch);
    }
}
