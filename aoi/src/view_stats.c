#include "view_stats.h"

static float width_of(const struct aoi_space *space, uint32_t slot)
{
    return aoi_vec_largest(aoi_sight_of(space, slot)->reach);
}

/* Gives the watcher that is left without a place among the unusual, or 0. */
static uint32_t offer_as_unusual(struct aoi_space *space, uint32_t slot)
{
    struct aoi_view_stats *stats = &space->views.stats;
    if (stats->unusual_count < AOI_MAX_UNUSUAL) {
        stats->unusual[stats->unusual_count++] = slot;
        stats->unusual_width = 0;
        return 0;
    }
    if (width_of(space, slot) <= stats->unusual_width)
        return slot;
    /* They are kept in no order, and the narrowest is passed along until it falls out. */
    for (uint32_t i = 0; i < AOI_MAX_UNUSUAL; i++) {
        uint32_t other = stats->unusual[i];
        if (width_of(space, other) < width_of(space, slot)) {
            stats->unusual[i] = slot;
            slot = other;
        }
    }
    stats->unusual_width = width_of(space, slot);
    return slot;
}

void aoi_view_stats_add(struct aoi_space *space, uint32_t slot)
{
    struct aoi_view_stats *stats = &space->views.stats;
    uint32_t sight = space->entities[slot].sight;
    if (sight == AOI_BLIND)
        return;

    if (stats->watcher_count++ == 0) {
        stats->common_sight = sight;
        stats->reach = aoi_sight_of(space, slot)->reach;
        if (stats->typical_reach == 0)
            stats->typical_reach = width_of(space, slot);
    }
    space->views.stats_are_rough = true;
    if (sight == stats->common_sight)
        return;

    uint32_t assorted = offer_as_unusual(space, slot);
    if (assorted) {
        stats->assorted_count++;
        stats->reach = aoi_vec_max(stats->reach, aoi_sight_of(space, assorted)->reach);
    }
}

void aoi_view_stats_remove(struct aoi_views *views, uint32_t slot, uint32_t sight)
{
    struct aoi_view_stats *stats = &views->stats;
    if (sight == AOI_BLIND)
        return;

    stats->watcher_count--;
    views->stats_are_rough = true;
    if (sight == stats->common_sight)
        return;

    for (uint32_t i = 0; i < stats->unusual_count; i++) {
        if (stats->unusual[i] == slot) {
            stats->unusual[i] = stats->unusual[--stats->unusual_count];
            return;
        }
    }
    stats->assorted_count--;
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
    return aoi_min(expf((float)(sum / views->stats.watcher_count)), FLT_MAX);
}

static void recount(struct aoi_space *space)
{
    struct aoi_views *views = &space->views;
    uint32_t common = most_held_sight(views);
    views->stats = (struct aoi_view_stats){.watcher_count = views->sights[common].holder_count,
                                           .common_sight = common,
                                           .reach = views->sights[common].sight.reach,
                                           .typical_reach = views->stats.typical_reach};
    for (uint32_t slot = 1; slot < space->slot_count; slot++)
        if (space->entities[slot].sight != common)
            aoi_view_stats_add(space, slot);
}

void aoi_view_stats_review(struct aoi_space *space)
{
    struct aoi_views *views = &space->views;
    views->changes_since_recount += space->changed_count;
    if (!views->stats_are_rough || views->changes_since_recount < space->slot_count / 2 ||
        views->stats.watcher_count == 0)
        return;

    if (views->stats.unusual_count + views->stats.assorted_count > 0)
        recount(space);
    else
        views->stats.reach = views->sights[views->stats.common_sight].sight.reach;
    views->stats.typical_reach = mean_reach(views);
    views->stats_are_rough = false;
    views->changes_since_recount = 0;
}
