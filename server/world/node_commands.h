/* In a cluster, groups and their chat are decided outside the world, and reach it as commands. */
#pragma once

#include "state.h"

void membership_apply(struct entity *player, const Sl__Membership *membership);
void delivery_apply(struct game *game, const Sl__Delivery *delivery);
