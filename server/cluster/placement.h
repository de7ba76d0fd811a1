/* Which node should host a scene. It reads nothing but the view. */
#pragma once

#include "node_view.h"

/* Gives the node's id, or 0 when none may have it yet. A scene stays where it is, unless its host
 * is draining, or does not prefer it while another node does. */
int64_t placement_choose(const struct node_view *view, size_t scene_index);
