/* The sample content with one script, and what scripts work on.
 *
 *   properties  count (int), ratio (float), flag (bool), title (text)
 *   statuses    poison, stun, haste (for friends), hidden
 *   skills      the sample's, and bolt (a slow projectile) and fire (which lingers)
 *   scenes      the sample's, and vault, which is instanced */
#pragma once

#include <sample_content.h>

enum {
    BOLT = SAMPLE_SKILL_COUNT,
    FIRE
};

/* The script is named "test.lua", and must outlive the content. A second call replaces the first.
 */
const struct content *scripted_content(const char *source, size_t size);
