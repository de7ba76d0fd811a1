/* Writes one scene of a world as a movement log, with the rows that `bots --write-trace` gives. */
#pragma once

#include <common/failure.h>
#include <world/view.h>

struct scene_trace;

/* Without a `scene_name`, it follows the first scene that has a player in it. Of an instanced
 * scene, it follows the first copy. */
struct scene_trace *scene_trace_open(const char *path, const struct content *content,
                                     const char *scene_name, struct failure *failure);

/* After each tick. */
void scene_trace_add(struct scene_trace *trace, const struct world *world);

/* Fails if the file could not be written, or would have no rows. */
bool scene_trace_close(struct scene_trace *trace, struct failure *failure);
