/* Finds a changed entity's pairs by searching around it. Whoever it may see, or be seen by, is in
 * a box as wide as the widest view, or is one of the few unusual watchers; whoever it has left
 * behind is among its links. */
#include "index/index.h"
#include "levels.h"

struct neighbourhood {
    struct aoi_visitor visitor;
    const struct aoi_space *space;
    struct aoi_pairs *pairs;
    struct aoi_box box;
    uint32_t slot;
    uint8_t searched_mark; /* lower slots with this mark have had their own search */
};

void aoi_pairs_add_if_outdated(struct aoi_pairs *pairs, const struct aoi_space *space, uint32_t a,
                               uint32_t b)
{
    if (a != b && aoi_levels_outdated(space, a, b))
        aoi_pairs_add(pairs, a, b);
}

/* Two that are blind have a link only if one has just lost its view. */
static inline bool is_candidate(const struct neighbourhood *around, uint32_t other)
{
    const struct aoi_entity *entities = around->space->entities;
    bool may_see = (entities[around->slot].sight | entities[other].sight) != AOI_BLIND;
    return may_see & aoi_box_holds(&around->box, entities[other].position);
}

static bool is_left_to_other(const struct neighbourhood *around, uint32_t other)
{
    return (other < around->slot) & ((around->space->marks[other] & around->searched_mark) != 0);
}

static void take_neighbours(struct aoi_visitor *visitor)
{
    const struct neighbourhood *around = (const struct neighbourhood *)visitor;
    uint32_t count = 0;
    for (uint32_t i = 0; i < visitor->count; i++) {
        uint32_t other = visitor->slots[i];
        bool is_mine = !is_left_to_other(around, other);
        visitor->slots[count] = other;
        count += is_mine & is_candidate(around, other);
    }
    for (uint32_t i = 0; i < count; i++)
        aoi_pairs_add_if_outdated(around->pairs, around->space, around->slot, visitor->slots[i]);
}

static void add_left_behind(const struct neighbourhood *around)
{
    const struct aoi_space *space = around->space;
    struct aoi_link_walk walk =
        aoi_links_walk(&space->entities[around->slot].links, AOI_LEVELS_MASK);
    for (uint32_t other; (other = aoi_links_next(&walk));) {
        if (!is_candidate(around, other))
            aoi_pairs_add_if_outdated(around->pairs, space, around->slot, other);
    }
}

static void search_within(const struct aoi_index *index, uint32_t slot, struct aoi_vec reach,
                          uint8_t searched_mark, struct aoi_pairs *pairs)
{
    struct neighbourhood around; /* no initialiser, which would clear the whole batch */
    around.space = index->space;
    around.pairs = pairs;
    around.box = aoi_box_around(aoi_position_of(index->space, slot), reach);
    around.slot = slot;
    around.searched_mark = searched_mark;
    aoi_search(index, &around.box, &around.visitor, take_neighbours);
    add_left_behind(&around);
}

void aoi_search_view(const struct aoi_index *index, uint32_t slot, struct aoi_pairs *pairs)
{
    search_within(index, slot, aoi_sight_of(index->space, slot)->reach, 0, pairs);
}

void aoi_search_around_changed(const struct aoi_index *index, struct aoi_pairs *pairs)
{
    const struct aoi_space *space = index->space;
    const struct aoi_view_stats *stats = &space->views.stats;
    for (uint32_t i = 0; i < space->changed_count; i++) {
        uint32_t slot = space->changed[i];
        if (!aoi_is_alive(space, slot))
            continue;
        search_within(index, slot, aoi_vec_max(stats->reach, aoi_sight_of(space, slot)->reach),
                      AOI_CHANGED, pairs);
        for (uint32_t j = 0; j < stats->unusual_count; j++)
            aoi_pairs_add_if_outdated(pairs, space, slot, stats->unusual[j]);
    }
}
