/* Opening and closing scenes. Any number may be made from one template. */
#pragma once

#include <common/failure.h>
#include <sim/types.h>

/* It takes the lowest free index that is at least `least_index`, and its component starts as zeros.
 * NULL, with the cause, when the AOI refuses the template's index. */
struct scene *scene_open(struct sim *sim, const struct scene_template *template,
                         uint32_t least_index, struct rng rng, size_t component_bytes,
                         struct failure *failure);

/* Destroys its entities now. Sync can still read the scene until the next tick starts. */
void scene_close(struct scene *scene);

/* NULL once it has closed. */
struct scene *scene_find(const struct sim *sim, struct scene_handle handle);

/* For the engine. */
void scenes_forget_last_tick(struct sim *sim);
