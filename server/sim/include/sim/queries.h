/* Finding entities by where they stand, through the scene's AOI. Edges are inside. */
#pragma once

#include <sim/types.h>

/* In order of id, whatever the index. It lasts until the next query, and the caller may reorder or
 * shorten it. */
struct entity_list {
    struct entity **items;
    size_t count;
};

/* Each finds those that are in any of the `categories`. */
struct entity_list scene_find_in_circle(const struct scene *scene, struct vec2 centre,
                                        float radius_m, uint32_t categories);
struct entity_list scene_find_in_sector(const struct scene *scene, struct vec2 apex,
                                        struct vec2 direction, float radius_m, float angle_deg,
                                        uint32_t categories);

/* The rectangle `width_m` wide that has the line down its middle. */
struct entity_list scene_find_on_line(const struct scene *scene, struct vec2 from, struct vec2 to,
                                      float width_m, uint32_t categories);

/* Who saw it, and whom it saw, when the last tick ended. Those who have left since are left out. */
struct entity_list entity_find_observers(const struct entity *entity);
struct entity_list entity_find_interests(const struct entity *entity);
