/* What the behaviours are made of. */
#pragma once

#include <bots/bot_types.h>

/* The tick that is this long from now, and at least the next. */
uint32_t tick_after_ms(const struct mind *mind, const struct senses *senses, uint32_t delay_ms);

void walk_to(struct mind *mind, const struct senses *senses, struct vec2 destination);

/* Walks from one random point of the disc to the next, and gives up on one it cannot reach. */
void roam(struct mind *mind, const struct senses *senses, struct vec2 centre, float radius_m);

/* Walks to one of the scene's portals, and picks again when it gets no further. */
void seek_portal(struct mind *mind, const struct senses *senses);

/* Keeps walking, and turns a little every tick. */
void steer(struct mind *mind, const struct senses *senses);

/* Holds a direction for a while, or now and then stands, and says so in a `move` each tick. */
void pilot(struct mind *mind, const struct senses *senses);

/* Finds a target and fights it. False while there is none. */
bool hunt(struct mind *mind, const struct senses *senses);

/* Fights whoever is in reach, without a step toward them. */
void fight_in_place(struct mind *mind, const struct senses *senses);
