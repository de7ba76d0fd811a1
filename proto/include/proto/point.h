/* A position as the code holds it, and as a message carries it. */
#pragma once

#include <common/geometry.h>
#include <proto/game.pb-c.h>

static inline Sl__Point point_of_vec2(struct vec2 position)
{
    return (Sl__Point){PROTOBUF_C_MESSAGE_INIT(&sl__point__descriptor), position.x, position.y};
}

/* An absent point is the origin. */
static inline struct vec2 vec2_of_point(const Sl__Point *point)
{
    return point ? (struct vec2){point->x, point->y} : (struct vec2){0};
}
