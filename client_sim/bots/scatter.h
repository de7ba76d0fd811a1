/* Puts bots into scenes that they would seldom find by themselves. */
#pragma once

#include <bots/swarm.h>
#include <harness/control_link.h>

/* Deals the playing bots out in turn among the scenes of a list such as "town,cave", each to a
 * spawn point, and plays until they arrive. Fails on a scene that nobody reaches. */
bool scatter_bots(struct swarm *swarm, struct control_link *link, const char *scene_list,
                  struct failure *failure);
