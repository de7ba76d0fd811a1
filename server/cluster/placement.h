/* Which node should host a scene. It reads nothing but the view. */
#pragma once

#include "node_view.h"

/* Gives the node's id, or 0 when none may have it yet. A scene stays where it is, unless its host
 * is draining, or does not prefer it while another node does, or it is empty and its host has more
 * than its share. An instanced scene has no host, so this is the node for its next copy. */
int64_t placement_choose(const struct node_view *view, size_t scene_index);

/* Whether no other node has a better claim, whatever their loads. */
bool placement_may_open_instance(const struct node_view *view, size_t scene_index, int64_t node_id);
