#include <game/shapes.h>

#include <game/creatures.h>

static const float degrees_per_radian = 57.29578F;

struct entity_list shape_find_living(const struct scene *scene, struct skill_area area)
{
    if (area.shape == SKILL_SECTOR)
        return keep_living(scene_find_in_sector(scene, area.origin, area.direction, area.radius_m,
                                                area.angle_deg, CATEGORY_CREATURES));
    if (area.shape == SKILL_LINE)
        return keep_living(scene_find_on_line(scene, area.origin, shape_tip(area), area.width_m,
                                              CATEGORY_CREATURES));
    return keep_living(scene_find_in_circle(scene, area.origin, area.radius_m, CATEGORY_CREATURES));
}

static char *describe_line_miss(struct skill_area area, float along_m, float across_m,
                                float within_m)
{
    float beside_m = across_m - area.width_m / 2, beyond_m = along_m - area.radius_m;
    if (fmaxf(beside_m, fmaxf(beyond_m, -along_m)) > within_m)
        return NULL;
    if (beside_m > 0)
        return format_text("%.2f m to the side of it", beside_m);
    return along_m < 0 ? format_text("%.2f m behind its start", -along_m)
                       : format_text("%.2f m beyond its end", beyond_m);
}

char *shape_describe_miss(struct skill_area area, struct vec2 point, float within_m)
{
    struct vec2 offset = vec2_subtract(point, area.origin);
    float along_m = vec2_dot(offset, area.direction);
    float across_m = fabsf(offset.x * area.direction.y - offset.y * area.direction.x);
    if (area.shape == SKILL_LINE)
        return describe_line_miss(area, along_m, across_m, within_m);

    float distance_m = vec2_length(offset), beyond_m = distance_m - area.radius_m;
    float outside_deg = atan2f(across_m, along_m) * degrees_per_radian - area.angle_deg / 2;
    if (beyond_m > within_m)
        return NULL;
    if (area.shape != SKILL_SECTOR || outside_deg <= 0)
        return format_text("%.2f m beyond its radius", beyond_m);
    float from_edge_m = distance_m * sinf(fminf(outside_deg, 90) / degrees_per_radian);
    if (from_edge_m > within_m)
        return NULL;
    return beyond_m > 0
               ? format_text("%.1f degrees outside its angle, and %.2f m beyond its radius",
                             outside_deg, beyond_m)
               : format_text("%.1f degrees outside its angle", outside_deg);
}
