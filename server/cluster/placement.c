#include "placement.h"

#include <common/array.h>

enum {
    /* So that scenes that come free together are spread out, before their players are counted. */
    PLAYERS_PER_SCENE = 100
};

enum claim {
    CLAIM_NONE,
    CLAIM_WILLING,
    CLAIM_PREFERS,
};

static enum claim claim_of(const struct node *node, size_t scene_index)
{
    if (node->is_draining || node->has_expired)
        return CLAIM_NONE;
    if (node->prefers && node->prefers[scene_index])
        return CLAIM_PREFERS;
    /* A node with preferences first gives the one that prefers this scene time to start. */
    return !node->prefers || node->is_settled ? CLAIM_WILLING : CLAIM_NONE;
}

static uint64_t load_of(const struct node_view *view, const struct node *node)
{
    return node->player_count + PLAYERS_PER_SCENE * node_view_count_hosted(view, node->id);
}

/* Only an empty one, since its monsters start afresh. Each such move evens out the counts of
 * scenes, so they come to an end. */
static bool can_spare(const struct node_view *view, const struct node *host, size_t scene_index,
                      const struct node *taker)
{
    return !host->occupied[scene_index] &&
           node_view_count_hosted(view, host->id) >= node_view_count_hosted(view, taker->id) + 2;
}

int64_t placement_choose(const struct node_view *view, size_t scene_index)
{
    const struct node *host = node_view_find(view, view->host_ids[scene_index]), *best = NULL;
    enum claim best_claim = CLAIM_NONE;
    for (size_t i = 0; i < arrlenu(view->nodes); i++) {
        const struct node *node = &view->nodes[i];
        enum claim claim = claim_of(node, scene_index);
        if (claim > best_claim ||
            (best && claim == best_claim && load_of(view, node) < load_of(view, best))) {
            best = node;
            best_claim = claim;
        }
    }
    if (!best)
        return host ? host->id : 0;
    bool stays = host && claim_of(host, scene_index) == best_claim &&
                 !can_spare(view, host, scene_index, best);
    return stays ? host->id : best->id;
}

bool placement_may_open_instance(const struct node_view *view, size_t scene_index, int64_t node_id)
{
    const struct node *node = node_view_find(view, node_id);
    const struct node *best = node_view_find(view, placement_choose(view, scene_index));
    return node && best && claim_of(node, scene_index) == claim_of(best, scene_index);
}
