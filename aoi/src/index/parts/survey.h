/* For indexes whose shape depends on where the entities are and how far they see. The survey keeps
 * an eye on both, and has the index laid out afresh when they no longer fit it. */
#pragma once

#include "index/index.h"

struct aoi_survey {
    struct aoi_box area;    /* holds nearly everyone; a few strays don't stretch it */
    float reach;            /* a little more than the watchers'; above 0, with a finite inverse */
    uint32_t slot_capacity; /* every slot stays below this until the next layout */
};

struct aoi_layout {
    /* The reach to size cells by. NULL if there are none. */
    float (*reach_of)(const struct aoi_space *space);
    /* Empties the index and shapes it for the survey. It alone allocates, so moves cannot fail. */
    bool (*lay_out)(struct aoi_index *index, const struct aoi_survey *survey);
    /* Puts an entity where it now belongs, whether or not it was in the index. */
    void (*file)(struct aoi_index *index, uint32_t slot);
};

/* Such an index's state begins with this. */
struct aoi_surveyed {
    struct aoi_index index;
    const struct aoi_layout *layout;
    struct aoi_survey survey;
    float watchers_reach; /* what reach_of() gave for this layout */
    size_t changes_since_look;
};

bool aoi_surveyed_init(struct aoi_index *index, const struct aoi_layout *layout);

/* Ready for a struct aoi_index_type. */
bool aoi_surveyed_add(struct aoi_index *index, uint32_t slot);
bool aoi_surveyed_move(struct aoi_index *index, uint32_t slot, struct aoi_vec from);
bool aoi_surveyed_prepare(struct aoi_index *index);

#define AOI_SURVEYED_HOOKS                                                                         \
    .add = aoi_surveyed_add, .move = aoi_surveyed_move, .prepare = aoi_surveyed_prepare
