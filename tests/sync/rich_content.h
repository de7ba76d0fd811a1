/* The sample world, with all that adds to what sync sends: properties of every type and audience,
 * statuses, projectiles, areas that linger, stealth, and an instanced scene. */
#pragma once

#include <common/random.h>
#include <sample_content.h>

enum rich_skill {
    BOLT = SAMPLE_SKILL_COUNT,
    BLAZE,
    STING,
    VANISH,
    RICH_SKILL_COUNT
};

/* Call it after any change to the sample. The instanced scene is "crypt". */
const struct content *rich_content(const struct content *sample);

/* Something that the world's own random commands leave out. */
void queue_rich_command(struct rng *rng);
