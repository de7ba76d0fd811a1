#include "walkers.h"

#include <stdlib.h>

#include <common/memory.h>
#include <common/random.h>
#include <testing.h>

#define AREA_EACH 40.0f
#define CROWDED_AREA_EACH 0.3f
#define FNV_PRIME 0x100000001B3u

#define UNTIL_DONE(walkers, call)                                                                  \
    while (meter_explains(&(walkers)->meter, call)) {                                              \
    }

static struct aoi_vec position_of(const struct walkers *walkers, size_t id)
{
    struct rng rng = rng_seeded(1, id);
    float side = sqrtf((walkers->plan.is_crowded ? CROWDED_AREA_EACH : AREA_EACH) *
                       (float)walkers->plan.count);
    float x = rng_between(&rng, 0, side), y = rng_between(&rng, 0, side);
    float angle = 6.2831853f * (float)((walkers->tick + id) % WALKERS_PERIOD) / WALKERS_PERIOD;
    size_t one_strides_in = walkers->plan.one_strides_in;
    float wide_radius = id < walkers->plan.count * 9 / 10 ? 2 : 40;
    float radius = one_strides_in && id % one_strides_in == 0 ? wide_radius : 1;
    return (struct aoi_vec){x + radius * cosf(angle), y + radius * sinf(angle), 0};
}

static void add(struct walkers *walkers, size_t id)
{
    float far = walkers->plan.has_unlike_views ? (float)(8 + id % 9) : 14;
    struct aoi_view view = {.level_count = 2, .radii = {6, id == 0 ? 300 : far}, .margin = 0.5f};
    const struct aoi_view *own = id % walkers->plan.one_watches_in == 0 ? &view : NULL;
    UNTIL_DONE(walkers,
               aoi_add(walkers->world, position_of(walkers, id), own, id, &walkers->handles[id]))
}

void walkers_begin(struct walkers *walkers, struct walkers_plan plan)
{
    *walkers = (struct walkers){.plan = plan,
                                .meter = {.request_to_refuse = plan.request_to_refuse},
                                .handles = allocate_zeroed(plan.count, sizeof(aoi_handle))};
    struct aoi_options options;
    aoi_options_init(&options);
    options.index = plan.index;
    options.thread_count = plan.thread_count;
    options.expected_entities = plan.expected_count;
    options.portable = plan.portable;
    options.shrinks_to_fit = plan.shrinks_to_fit;
    options.allocator = meter_allocator(&walkers->meter);
    UNTIL_DONE(walkers, aoi_create(&options, &walkers->world))
    for (size_t id = 0; id < plan.count; id++)
        add(walkers, id);
}

static void digest_events(struct walkers *walkers)
{
    size_t count;
    const struct aoi_event *event = aoi_events(walkers->world, &count);
    walkers->event_count += count;
    for (; count > 0; count--, event++) {
        uint64_t fields[] = {event->watcher, event->target, event->old_level, event->new_level};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            walkers->digest = (walkers->digest ^ fields[i]) * FNV_PRIME;
    }
}

void walkers_play(struct walkers *walkers, size_t tick_count)
{
    const struct walkers_plan *plan = &walkers->plan;
    for (; tick_count > 0; tick_count--, walkers->tick++) {
        for (size_t id = 0; id < plan->count; id += plan->one_moves_in)
            UNTIL_DONE(walkers,
                       aoi_move(walkers->world, walkers->handles[id], position_of(walkers, id)))

        size_t turn = walkers->tick % WALKERS_PERIOD;
        UNTIL_DONE(walkers, aoi_remove(walkers->world, walkers->handles[2 + turn]))
        add(walkers, 2 + turn);
        UNTIL_DONE(walkers,
                   aoi_move(walkers->world, walkers->handles[1], position_of(walkers, 3 * turn)))
        UNTIL_DONE(walkers, aoi_update(walkers->world))
        digest_events(walkers);
    }
}

void walkers_end(struct walkers *walkers)
{
    aoi_destroy(walkers->world);
    free(walkers->handles);
    assert_int_equal(walkers->meter.live_bytes, 0);
}

uint64_t walkers_digest(struct walkers_plan plan, size_t tick_count)
{
    struct walkers walkers;
    walkers_begin(&walkers, plan);
    walkers_play(&walkers, tick_count);
    walkers_end(&walkers);
    assert_true(walkers.event_count > plan.count);
    return walkers.digest;
}
