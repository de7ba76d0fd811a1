/* The world of the cluster's checks: eight scenes, named s0 to s7. Players arrive in the west of
 * each, and four portals in the east lead to the scenes whose numbers differ by 1, 3, 5 and 7. When
 * scenes are dealt out to 2, 4 or 8 nodes, every portal therefore leads to another node.
 *
 * The request "earn" adds 1 to the saved property `gold`. "probe" is answered with a call. */
#pragma once

#include <common/failure.h>
#include <common/random.h>

enum {
    CLUSTER_SCENE_COUNT = 8
};

/* Writes a scratch folder, and gives its path or NULL. */
const char *cluster_world_write(float side_m, bool has_instances, struct failure *failure);

struct vec2 cluster_world_pick_portal(float side_m, struct rng *rng);

/* West of the portals. */
struct vec2 cluster_world_pick_place(float side_m, struct rng *rng);
