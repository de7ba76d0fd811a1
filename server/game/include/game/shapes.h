/* Who stands in a skill's area. */
#pragma once

#include <game/types.h>

/* The living creatures in a circle, sector or line, in order of id, until the next query. */
struct entity_list shape_find_living(const struct scene *scene, struct skill_area area);

/* By how much a point outside the area misses it, as words that the caller frees, such as "1.2 m
 * beyond its radius". NULL when the point is over `within_m` from the area. */
char *shape_describe_miss(struct skill_area area, struct vec2 point, float within_m);

static inline struct vec2 shape_tip(struct skill_area area)
{
    return vec2_add(area.origin, vec2_scale(area.direction, area.radius_m));
}
