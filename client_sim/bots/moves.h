/* What the behaviours are made of. */
#pragma once

#include <bots/behaviour.h>

/* The tick that is this long from now, and at least the next. */
uint32_t tick_after_ms(const struct mind *mind, const struct senses *senses, uint32_t delay_ms);

void walk_to(struct mind *mind, const struct senses *senses, struct vec2 destination);

/* Walks from one random point of the disc to the next, and gives up on one it cannot reach. */
void roam(struct mind *mind, const struct senses *senses, struct vec2 centre, float radius_m);

/* Keeps walking, and turns a little every tick. */
void steer(struct mind *mind, const struct senses *senses);

/* Finds a target and fights it. False while there is none. */
bool hunt(struct mind *mind, const struct senses *senses);

/* Fights whoever is in reach, without a step toward them. */
void lash_out(struct mind *mind, const struct senses *senses);
