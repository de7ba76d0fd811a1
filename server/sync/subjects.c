#include "subjects.h"

#include "baseline.h"
#include "slots.h"

/* What an overloaded server multiplies each level's tolerance by. */
static const float OVERLOAD_SLACK[TRACK_COUNT] = {1, 2, 4};

/* An entity counts as steering for this long after its heading changed. */
enum {
    STEERING_TICKS = 2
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

static void make_restless(struct subjects *subjects, uint32_t slot)
{
    if (!subjects->all[slot].restless)
        arrput(subjects->restless, slot);
    subjects->all[slot].restless = true;
}

static void start_tracks(struct subjects *subjects, const struct entity_state *entity)
{
    struct fitting fitting = fitting_for(subjects, entity, 0);
    struct motion motion = baseline_of_truth(&fitting, NULL);
    for (uint32_t track = 0; track < TRACK_COUNT; track++)
        subjects->all[entity->slot].tracks[track] =
            (struct track){.motion = motion, .fingerprint = motion_fingerprint(&motion)};
    make_restless(subjects, entity->slot);
}

static void notice(struct subjects *subjects, const struct entity_state *entity)
{
    struct subject *subject = &subjects->all[entity->slot];
    if (entity->removed) {
        subject->serial = 0;
        return;
    }
    if (subject->serial != entity->serial) {
        subject->serial = entity->serial;
        subject->born_tick = subjects->tick;
        start_tracks(subjects, entity);
    }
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
    make_restless(subjects, entity->slot);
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
static bool revise_tracks(struct subjects *subjects, uint32_t slot, bool overloaded)
{
    const struct entity_state *entity = world_entity(subjects->world, slot);
    bool settled = !overloaded && entity->speed_m_s == 0;
    for (uint32_t track = 0; track < TRACK_COUNT; track++) {
        struct fitting fitting = fitting_for(subjects, entity, track);
        const struct motion *held = &subjects->all[slot].tracks[track].motion;
        if (!baseline_is_good(&fitting, held, overloaded ? OVERLOAD_SLACK[track] : 1))
            correct(subjects, &fitting);
        settled = settled && motion_is_at_rest(held, subjects->tick);
    }
    return settled;
}

static void revise_restless(struct subjects *subjects, bool overloaded)
{
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(subjects->restless); i++) {
        uint32_t slot = subjects->restless[i];
        struct subject *subject = &subjects->all[slot];
        subject->restless =
            subjects->tracking && subject->serial && !revise_tracks(subjects, slot, overloaded);
        if (subject->restless)
            subjects->restless[kept++] = slot;
    }
    arrsetlen(subjects->restless, kept);
}

void subjects_update(struct subjects *subjects, bool tracking, bool overloaded)
{
    const struct world *world = subjects->world;
    bool first = subjects->tick == 0, resuming = tracking && !subjects->tracking;
    subjects->tick = world_tick(world);
    subjects->tracking = tracking;
    bits_clear(&subjects->pool);
    COVER_SLOTS(subjects->all, world);
    COVER_SLOTS(subjects->news, world);
    memset(subjects->news, NEWS_ALWAYS, arrlenu(subjects->news));

    for (size_t index = 0; index < world_content(world)->scene_count; index++) {
        struct scene_view scene = world_scene(world, index);
        for (size_t i = 0; i < scene.changed.count; i++)
            notice(subjects, world_entity(world, scene.changed.slots[i]));
        for (size_t i = 0; (first || resuming) && i < scene.entities.count; i++) {
            notice(subjects, world_entity(world, scene.entities.slots[i]));
            start_tracks(subjects, world_entity(world, scene.entities.slots[i]));
        }
    }
    revise_restless(subjects, overloaded);
}

void subjects_free(struct subjects *subjects)
{
    arrfree(subjects->all);
    arrfree(subjects->news);
    arrfree(subjects->restless);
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

/* A longer name is cut between two characters. */
static uint32_t sendable_size(const char *name)
{
    uint32_t size = (uint32_t)strnlen(name, MAX_ENTITY_NAME_BYTES);
    while (size > 0 && ((uint8_t)name[size] & 0xc0) == 0x80)
        size--;
    return size;
}

const struct snippet *subjects_appearance(struct subjects *subjects, uint32_t slot)
{
    struct subject *subject = &subjects->all[slot];
    if (subject->appearance.tick != subjects->tick) {
        size_t offset_bytes = arrlenu(subjects->pool.bytes);
        const char *name = world_entity(subjects->world, slot)->name;
        uint32_t size = sendable_size(name);
        bits_write_number(&subjects->pool, size, ORDER_NAME_SIZE);
        bits_append(&subjects->pool, (const uint8_t *)name, size * 8);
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
