#include "subjects.h"

#include "baseline.h"
#include "slots.h"

/* What an overloaded server multiplies each level's tolerance by. */
static const float OVERLOAD_SLACK[TRACK_COUNT] = {1, 2, 4};

enum {
    STEERING_TICKS = 2, /* an entity counts as steering for this long after its heading changed */
    PREFETCH_DISTANCE = 8,
};

/* Makes a snippet of what was written to the pool since `offset_bytes`. */
static struct snippet end_snippet(struct subjects *subjects, size_t offset_bytes)
{
    size_t bit_count = bits_written(&subjects->pool) - offset_bytes * 8;
    bits_finish(&subjects->pool);
    return (struct snippet){subjects->tick, (uint32_t)offset_bytes, (uint32_t)bit_count};
}

static struct fitting fitting_for(const struct subjects *subjects,
                                  const struct entity_state *entity, uint32_t track)
{
    return (struct fitting){
        .rules = subjects->rules,
        .entity = entity,
        .track = track,
        .tick = subjects->tick,
        .steering = subjects->tick - subjects->all[entity->slot].turned_tick < STEERING_TICKS,
    };
}

static void start_tracks(struct subjects *subjects, const struct entity_state *entity)
{
    struct fitting fitting = fitting_for(subjects, entity, 0);
    struct motion motion = baseline_of_truth(&fitting, NULL);
    for (uint32_t track = 0; track < TRACK_COUNT; track++)
        subjects->all[entity->slot].tracks[track] =
            (struct track){.motion = motion, .fingerprint = motion_fingerprint(&motion)};
    subjects->all[entity->slot].tracks_agree = true;
}

/* A longer name is cut between two characters. */
static uint8_t sendable_size(const char *name)
{
    uint8_t size = (uint8_t)strnlen(name, MAX_ENTITY_NAME_BYTES);
    while (size > 0 && ((uint8_t)name[size] & 0xc0) == 0x80)
        size--;
    return size;
}

static void introduce(struct subjects *subjects, const struct entity_state *entity)
{
    struct subject *subject = &subjects->all[entity->slot];
    *subject = (struct subject){
        .serial = entity->serial,
        .id = entity->id,
        .kind = (uint8_t)entity->kind,
        .heading = entity->heading,
        .born_tick = subjects->tick,
        .name_size = sendable_size(entity->name),
    };
    memcpy(subject->name, entity->name, subject->name_size);
    start_tracks(subjects, entity);
}

static void notice(struct subjects *subjects, const struct entity_state *entity)
{
    struct subject *subject = &subjects->all[entity->slot];
    if (entity->removed) {
        subject->serial = 0;
        return;
    }
    if (subject->serial != entity->serial)
        introduce(subjects, entity);
    if (subject->look != entity->look)
        subjects->news[entity->slot] |= NEWS_APPEARANCE;
    if (subject->hp != entity->hp || subject->max_hp != entity->max_hp)
        subjects->news[entity->slot] |= NEWS_HEALTH;
    if (subject->heading != entity->heading)
        subject->turned_tick = subjects->tick;
    subject->look = entity->look;
    subject->hp = entity->hp;
    subject->max_hp = entity->max_hp;
    subject->heading = entity->heading;
}

static void correct(struct subjects *subjects, const struct fitting *fitting)
{
    struct track *track = &subjects->all[fitting->entity->slot].tracks[fitting->track];
    const struct motion *nearer = fitting->track > 0 ? &track[-1].motion : NULL;
    struct correction correction = baseline_correct(fitting, &track->motion, nearer);

    size_t offset_bytes = arrlenu(subjects->pool.bytes);
    struct motion_context context = rules_context(subjects->rules, fitting->track, subjects->tick);
    if (correction.is_turn)
        motion_write_turn(&subjects->pool, correction.turn);
    else
        motion_write(&subjects->pool, &correction.motion, &track->motion, &context);
    track->relative = end_snippet(subjects, offset_bytes);
    track->motion = correction.motion;
    track->fingerprint = motion_fingerprint(&track->motion);
    subjects->news[fitting->entity->slot] |= (uint8_t)(NEWS_MOTION << fitting->track);
    subjects->correction_counts[fitting->track]++;
}

/* Returns whether its baselines will stay good until the entity next changes. */
static bool revise_tracks(struct subjects *subjects, const struct entity_state *entity)
{
    struct subject *subject = &subjects->all[entity->slot];
    const struct track *tracks = subject->tracks;
    bool settled = !subjects->overloaded && entity->speed_m_s == 0;
    for (uint32_t track = 0; track < TRACK_COUNT; track++) {
        struct fitting fitting = fitting_for(subjects, entity, track);
        float slack = subjects->overloaded ? OVERLOAD_SLACK[track] : 1;
        if (!baseline_is_good(&fitting, &tracks[track].motion, slack)) {
            correct(subjects, &fitting);
            subject->tracks_agree = motion_equals(&tracks[0].motion, &tracks[1].motion) &&
                                    motion_equals(&tracks[0].motion, &tracks[2].motion);
        }
        settled = settled && motion_is_at_rest(&tracks[track].motion, subjects->tick);
        if (subject->tracks_agree)
            break; /* what is good for one level is good for those farther */
    }
    return settled;
}

static void revise(struct subjects *subjects, const struct entity_state *entity)
{
    subjects->revised[entity->slot] = true;
    if (subjects->tracking && !entity->removed && !revise_tracks(subjects, entity))
        arrput(subjects->restless, entity->slot);
}

static void take_changes(struct subjects *subjects, struct slot_list changed)
{
    for (size_t i = 0; i < changed.count; i++) {
        if (i + PREFETCH_DISTANCE < changed.count) {
            uint32_t ahead = changed.slots[i + PREFETCH_DISTANCE];
            const struct entity_state *entity = world_entity(subjects->world, ahead);
            __builtin_prefetch(entity);
            __builtin_prefetch(&entity->destination);
            __builtin_prefetch(&subjects->all[ahead]);
            __builtin_prefetch(&subjects->all[ahead].tracks[0].fingerprint);
        }
        const struct entity_state *entity = world_entity(subjects->world, changed.slots[i]);
        notice(subjects, entity);
        revise(subjects, entity);
    }
}

/* For entities that were there before anyone looked. */
static void take_stock(struct subjects *subjects, struct slot_list entities)
{
    for (size_t i = 0; i < entities.count; i++) {
        const struct entity_state *entity = world_entity(subjects->world, entities.slots[i]);
        notice(subjects, entity);
        start_tracks(subjects, entity);
        arrput(subjects->were_restless, entity->slot);
    }
}

static void begin_tick(struct subjects *subjects)
{
    subjects->tick = world_tick(subjects->world);
    bits_clear(&subjects->pool);
    COVER_SLOTS(subjects->all, subjects->world);
    COVER_SLOTS(subjects->news, subjects->world);
    COVER_SLOTS(subjects->revised, subjects->world);
    memset(subjects->news, NEWS_ALWAYS, arrlenu(subjects->news));
    memset(subjects->revised, false, arrlenu(subjects->revised));

    uint32_t *spare = subjects->were_restless;
    subjects->were_restless = subjects->restless;
    subjects->restless = spare;
    arrclear(subjects->restless);
}

void subjects_update(struct subjects *subjects, bool tracking, bool overloaded)
{
    const struct world *world = subjects->world;
    bool is_fresh_start = subjects->tick == 0 || (tracking && !subjects->tracking);
    subjects->tracking = tracking;
    subjects->overloaded = overloaded;
    begin_tick(subjects);

    for (size_t index = 0; index < world_content(world)->scene_count; index++) {
        if (is_fresh_start)
            take_stock(subjects, world_scene(world, index).entities);
        take_changes(subjects, world_scene(world, index).changed);
    }
    for (size_t i = 0; i < arrlenu(subjects->were_restless); i++)
        if (!subjects->revised[subjects->were_restless[i]])
            revise(subjects, world_entity(world, subjects->were_restless[i]));
}

void subjects_free(struct subjects *subjects)
{
    arrfree(subjects->all);
    arrfree(subjects->news);
    arrfree(subjects->revised);
    arrfree(subjects->restless);
    arrfree(subjects->were_restless);
    arrfree(subjects->pool.bytes);
}

const struct snippet *subjects_whole_motion(struct subjects *subjects, uint32_t slot,
                                            uint32_t track)
{
    struct track *current = &subjects->all[slot].tracks[track];
    if (current->whole.tick != subjects->tick) {
        size_t offset_bytes = arrlenu(subjects->pool.bytes);
        struct motion_context context = rules_context(subjects->rules, track, subjects->tick);
        motion_write(&subjects->pool, &current->motion, NULL, &context);
        current->whole = end_snippet(subjects, offset_bytes);
    }
    return &current->whole;
}

const struct snippet *subjects_appearance(struct subjects *subjects, uint32_t slot)
{
    struct subject *subject = &subjects->all[slot];
    if (subject->appearance.tick != subjects->tick) {
        size_t offset_bytes = arrlenu(subjects->pool.bytes);
        bits_write_number(&subjects->pool, subject->name_size, ORDER_NAME_SIZE);
        bits_append(&subjects->pool, subject->name, subject->name_size * 8U);
        bits_write_number(&subjects->pool, subject->look, ORDER_LOOK);
        subject->appearance = end_snippet(subjects, offset_bytes);
    }
    return &subject->appearance;
}

const struct snippet *subjects_health(struct subjects *subjects, uint32_t slot)
{
    struct subject *subject = &subjects->all[slot];
    if (subject->health.tick != subjects->tick) {
        size_t offset_bytes = arrlenu(subjects->pool.bytes);
        bits_write_number(&subjects->pool, subject->hp, ORDER_HEALTH);
        bits_write_number(&subjects->pool, subject->max_hp, ORDER_HEALTH);
        subject->health = end_snippet(subjects, offset_bytes);
    }
    return &subject->health;
}
