/* Where a trial's entities stand and what they see: the easy cases, and each known hard one. */
#pragma once

#include <aoi/aoi.h>
#include <common/random.h>

struct terrain {
    const char *name;
    struct aoi_vec (*place)(struct rng *rng);
    struct aoi_vec (*step)(struct rng *rng);
};

/* `choose` gives false for no view. `usual` is the trial's own, chosen by random_view(). */
struct view_mix {
    const char *name;
    bool (*choose)(struct rng *rng, size_t id, const struct aoi_view *usual, struct aoi_view *view);
};

#define TERRAIN_COUNT 10
#define VIEW_MIX_COUNT 6

extern const struct terrain terrains[TERRAIN_COUNT];
extern const struct view_mix view_mixes[VIEW_MIX_COUNT];

/* Its lengths are whole numbers, so that lattice points fall on its edges. */
struct aoi_view random_view(struct rng *rng);

float random_whole(struct rng *rng, int low, int high);
