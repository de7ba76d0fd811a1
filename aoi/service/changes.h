/* Carries out the changes of a request. */
#pragma once

#include "hosted_world.h"

/* Stops at the first id that is refused, and adds those before it to `made_count`. */
bool make_change(struct hosted_world *world, const AoiService__Change *change, uint64_t *made_count,
                 struct failure *failure);
