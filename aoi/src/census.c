/* Keeps the census of views.h true as watchers come and go. */
#include "space.h"

static float width_of(const struct aoi_space *space, uint32_t slot)
{
    return aoi_vec_largest(aoi_sight_of(space, slot)->reach);
}

/* Gives the watcher that is left without a place among the unusual, or 0. */
static uint32_t offer_as_unusual(struct aoi_space *space, uint32_t slot)
{
    struct aoi_census *census = &space->views.census;
    if (census->unusual_count < AOI_MAX_UNUSUAL) {
        census->unusual[census->unusual_count++] = slot;
        census->unusual_width = 0;
        return 0;
    }
    if (width_of(space, slot) <= census->unusual_width)
        return slot;
    /* They are kept in no order, and the narrowest is passed along until it falls out. */
    for (uint32_t i = 0; i < AOI_MAX_UNUSUAL; i++) {
        uint32_t other = census->unusual[i];
        if (width_of(space, other) < width_of(space, slot)) {
            census->unusual[i] = slot;
            slot = other;
        }
    }
    census->unusual_width = width_of(space, slot);
    return slot;
}

void aoi_census_add(struct aoi_space *space, uint32_t slot)
{
    struct aoi_census *census = &space->views.census;
    uint32_t sight = space->entities[slot].sight;
    if (sight == AOI_BLIND)
        return;

    if (census->watcher_count++ == 0) {
        census->common_sight = sight;
        census->reach = aoi_sight_of(space, slot)->reach;
        if (census->typical_reach == 0)
            census->typical_reach = width_of(space, slot);
    }
    space->views.census_is_rough = true;
    if (sight == census->common_sight)
        return;

    uint32_t assorted = offer_as_unusual(space, slot);
    if (assorted) {
        census->assorted_count++;
        census->reach = aoi_vec_max(census->reach, aoi_sight_of(space, assorted)->reach);
    }
}

void aoi_census_remove(struct aoi_views *views, uint32_t slot, uint32_t sight)
{
    struct aoi_census *census = &views->census;
    if (sight == AOI_BLIND)
        return;

    census->watcher_count--;
    views->census_is_rough = true;
    if (sight == census->common_sight)
        return;

    for (uint32_t i = 0; i < census->unusual_count; i++) {
        if (census->unusual[i] == slot) {
            census->unusual[i] = census->unusual[--census->unusual_count];
            return;
        }
    }
    census->assorted_count--;
}

static uint32_t most_held_sight(const struct aoi_views *views)
{
    uint32_t best = AOI_BLIND;
    for (uint32_t id = 0; id < views->sight_count; id++)
        if (views->sights[id].holder_count > views->sights[best].holder_count)
            best = id;
    return best;
}

/* A geometric mean, which a few giants hardly move. */
static float mean_reach(const struct aoi_views *views)
{
    double sum = 0;
    for (uint32_t id = 0; id < views->sight_count; id++) {
        const struct aoi_shared_sight *shared = &views->sights[id];
        if (shared->holder_count > 0)
            sum += (double)logf(aoi_vec_largest(shared->sight.reach)) * shared->holder_count;
    }
    return aoi_min(expf((float)(sum / views->census.watcher_count)), FLT_MAX);
}

static void recount(struct aoi_space *space)
{
    struct aoi_views *views = &space->views;
    uint32_t common = most_held_sight(views);
    views->census = (struct aoi_census){.watcher_count = views->sights[common].holder_count,
                                        .common_sight = common,
                                        .reach = views->sights[common].sight.reach,
                                        .typical_reach = views->census.typical_reach};
    for (uint32_t slot = 1; slot < space->slot_count; slot++)
        if (space->entities[slot].sight != common)
            aoi_census_add(space, slot);
}

void aoi_census_review(struct aoi_space *space)
{
    struct aoi_views *views = &space->views;
    views->changes_since_census += space->changed_count;
    if (!views->census_is_rough || views->changes_since_census < space->slot_count / 2 ||
        views->census.watcher_count == 0)
        return;

    if (views->census.unusual_count + views->census.assorted_count > 0)
        recount(space);
    else
        views->census.reach = views->sights[views->census.common_sight].sight.reach;
    views->census.typical_reach = mean_reach(views);
    views->census_is_rough = false;
    views->changes_since_census = 0;
}
