#include "trial.h"

#include <testing.h>

#define PI 3.14159265358979323846

#define EXPECT(trial, world, condition)                                                            \
    do {                                                                                           \
        const struct trial_plan *plan = (trial)->plan;                                             \
        if (!(condition))                                                                          \
            fail_msg("%s: not %s (%s, %s, pace %d, seed %d, refusing %zu)", (world)->name,         \
                     #condition, plan->terrain->name, plan->view_mix->name, (int)plan->pace,       \
                     (int)plan->seed, plan->request_to_refuse);                                    \
    } while (0)

static bool are_same(const struct aoi_event *a, const struct aoi_event *b)
{
    return a->watcher == b->watcher && a->target == b->target &&
           a->watcher_user == b->watcher_user && a->target_user == b->target_user &&
           a->old_level == b->old_level && a->new_level == b->new_level;
}

static void check_worlds_agree(const struct trial *trial, const struct aoi_event *first_events,
                               size_t first_count)
{
    for (size_t i = 1; i < trial->world_count; i++) {
        size_t count;
        const struct aoi_event *events = aoi_events(trial->worlds[i].world, &count);
        EXPECT(trial, &trial->worlds[i], count == first_count);
        for (size_t j = 0; j < count; j++)
            EXPECT(trial, &trial->worlds[i], are_same(&events[j], &first_events[j]));
    }
}

/* Recordings rely on this order: by the lower slot, then the higher, and the lower's event first.
 */
static uint64_t rank_of(const struct aoi_event *event)
{
    uint64_t watcher = (uint32_t)event->watcher, target = (uint32_t)event->target;
    return watcher < target ? watcher << 32 | target << 1 : target << 32 | watcher << 1 | 1;
}

static void take_event(struct trial *trial, const struct aoi_event *event)
{
    struct oracle *oracle = &trial->oracle;
    size_t watcher = event->watcher_user, target = event->target_user;
    EXPECT(trial, trial->worlds, watcher < oracle->size && target < oracle->size);
    EXPECT(trial, trial->worlds, oracle->entities[watcher].is_alive);
    EXPECT(trial, trial->worlds, event->watcher == oracle->entities[watcher].handle);
    EXPECT(trial, trial->worlds, event->target == oracle->entities[target].handle);
    EXPECT(trial, trial->worlds, event->old_level == oracle->levels[watcher][target]);
    EXPECT(trial, trial->worlds, event->new_level == oracle_level(oracle, watcher, target));
    EXPECT(trial, trial->worlds, event->new_level != event->old_level);
    oracle->levels[watcher][target] = event->new_level;
}

/* A watcher may lag only on a budget, and never about the removed. */
static bool is_outdated(const struct trial *trial, size_t watcher)
{
    const struct oracle *oracle = &trial->oracle;
    bool is_behind = false;
    for (size_t target = 0; target < oracle->size; target++) {
        if (oracle->levels[watcher][target] != oracle_level(oracle, watcher, target)) {
            EXPECT(trial, trial->worlds, oracle->entities[target].is_alive);
            is_behind = true;
        }
    }
    return is_behind;
}

void trial_check_events(struct trial *trial, size_t budget, size_t waiting)
{
    struct oracle *oracle = &trial->oracle;
    size_t count;
    const struct aoi_event *events = aoi_events(trial->worlds[0].world, &count);
    bool was_served[ORACLE_CAPACITY] = {false};
    for (size_t i = 0; i < count; i++) {
        EXPECT(trial, trial->worlds, i == 0 || rank_of(&events[i - 1]) < rank_of(&events[i]));
        take_event(trial, &events[i]);
        was_served[events[i].watcher_user] |= oracle->entities[events[i].target_user].is_alive;
    }

    size_t served_count = 0, outdated_count = 0;
    for (size_t id = 0; id < oracle->size; id++) {
        if (oracle->entities[id].is_leaving)
            memset(oracle->levels[id], 0, sizeof oracle->levels[id]);
        oracle->entities[id].is_leaving = false;
        bool is_behind = is_outdated(trial, id);
        served_count += was_served[id];
        outdated_count += is_behind;
        trial->calls_waited[id] = is_behind ? trial->calls_waited[id] + 1 : 0;
        EXPECT(trial, trial->worlds, !(is_behind && was_served[id]));
        EXPECT(trial, trial->worlds, trial->calls_waited[id] <= oracle->size / budget);
    }
    EXPECT(trial, trial->worlds, served_count <= budget);
    EXPECT(trial, trial->worlds, outdated_count <= waiting);
    check_worlds_agree(trial, events, count);
}

static void check_list(const struct trial *trial, const struct trial_world *world, size_t id,
                       bool of_observers)
{
    const struct oracle *oracle = &trial->oracle;
    struct aoi_neighbour items[ORACLE_CAPACITY];
    size_t count;
    assert_int_equal((of_observers ? aoi_observers : aoi_interests)(
                         world->world, oracle->entities[id].handle, items, oracle->size, &count),
                     AOI_OK);

    uint8_t listed[ORACLE_CAPACITY] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t other = items[i].user;
        EXPECT(trial, world, other < oracle->size && !listed[other] && items[i].level != 0);
        EXPECT(trial, world, items[i].handle == oracle->entities[other].handle);
        listed[other] = items[i].level;
    }
    for (size_t other = 0; other < oracle->size; other++) {
        uint8_t level = of_observers ? oracle->levels[other][id] : oracle->levels[id][other];
        EXPECT(trial, world, listed[other] == level);
    }
}

void trial_check_lists(const struct trial *trial, const struct trial_world *world, size_t id)
{
    if (!trial->oracle.entities[id].is_alive)
        return;
    check_list(trial, world, id, false);
    check_list(trial, world, id, true);
}

struct answer {
    struct aoi_hit hits[ORACLE_CAPACITY];
    size_t count;
    enum oracle_verdict verdicts[ORACLE_CAPACITY];
};

static void check_answer(const struct trial *trial, const struct trial_world *world,
                         uint32_t categories, const struct answer *answer)
{
    const struct oracle *oracle = &trial->oracle;
    bool was_hit[ORACLE_CAPACITY] = {false};
    EXPECT(trial, world, answer->count <= oracle->size);
    for (size_t i = 0; i < answer->count; i++) {
        size_t id = answer->hits[i].user;
        EXPECT(trial, world, id < oracle->size && !was_hit[id]);
        EXPECT(trial, world, answer->hits[i].handle == oracle->entities[id].handle);
        was_hit[id] = true;
    }
    for (size_t id = 0; id < oracle->size; id++) {
        const struct oracle_entity *entity = &oracle->entities[id];
        enum oracle_verdict verdict =
            entity->is_alive && entity->categories & categories ? answer->verdicts[id] : OUTSIDE;
        EXPECT(trial, world, verdict == TOO_CLOSE_TO_CALL || was_hit[id] == (verdict == INSIDE));
    }
}

void trial_check_queries(struct trial *trial, const struct trial_world *world)
{
    const struct oracle *oracle = &trial->oracle;
    const struct oracle_entity *entities = oracle->entities;
    struct rng *rng = &trial->check_rng;
    struct aoi_vec centre = trial->plan->terrain->place(rng);
    uint32_t categories = rng_below(rng, 2) ? AOI_ALL_CATEGORIES : rng_below(rng, 8);
    float radius = rng_below(rng, 8) ? random_whole(rng, 0, 25) : 1e8f;
    struct aoi_vec extents = {radius, random_whole(rng, 0, 25), 3};
    struct aoi_vec direction = {rng_below(rng, 2) ? 2 : -2, 0, 0};
    direction.y = random_whole(rng, -2, 2);
    direction.z = random_whole(rng, -1, 1);
    float half_angle_rad = (float)(PI / 4 * rng_below(rng, 5));
    struct aoi_vec end = trial->plan->terrain->place(rng);
    float width = random_whole(rng, 0, 12);
    struct answer circle, sector, box, beam;

    for (size_t id = 0; id < oracle->size; id++) {
        struct aoi_vec at = entities[id].position;
        bool is_near = oracle_in_circle(oracle, centre, radius, at);
        circle.verdicts[id] = is_near ? INSIDE : OUTSIDE;
        sector.verdicts[id] =
            is_near ? oracle_in_angle(oracle, centre, direction, half_angle_rad, at) : OUTSIDE;
        box.verdicts[id] = oracle_in_box(oracle, centre, extents, at) ? INSIDE : OUTSIDE;
        beam.verdicts[id] = oracle_in_beam(oracle, centre, end, width, at);
    }
    assert_int_equal(aoi_query_segment(world->world, centre, end, width, categories, beam.hits,
                                       oracle->size, &beam.count),
                     AOI_OK);
    assert_int_equal(aoi_query_circle(world->world, centre, radius, categories, circle.hits,
                                      oracle->size, &circle.count),
                     AOI_OK);
    assert_int_equal(aoi_query_sector(world->world, centre, direction, radius, half_angle_rad,
                                      categories, sector.hits, oracle->size, &sector.count),
                     AOI_OK);
    assert_int_equal(aoi_query_box(world->world, centre, extents, categories, box.hits,
                                   oracle->size, &box.count),
                     AOI_OK);
    check_answer(trial, world, categories, &circle);
    check_answer(trial, world, categories, &sector);
    check_answer(trial, world, categories, &box);
    check_answer(trial, world, categories, &beam);
}
