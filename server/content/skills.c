/* The columns of skills.csv. */
#include "loader.h"

#include <common/memory.h>

#define ROW struct skill

static const char *const shape_names[] = {
    [SKILL_SINGLE] = "single", [SKILL_CIRCLE] = "circle", [SKILL_SECTOR] = "sector"};

static void read_shape(struct reading reading, void *member)
{
    *(enum skill_shape *)member =
        (enum skill_shape)read_choice(reading, shape_names, COUNT_OF(shape_names));
}

static json_t *shape_to_json(const void *member)
{
    return json_string(shape_names[*(const enum skill_shape *)member]);
}

static const struct field_type shape_field = {read_shape, shape_to_json};

static const struct field fields[] = {
    NAME_FIELD(name),
    TEXT_FIELD("shape", shape, shape_field, 0),
    FLOAT_FIELD("range", range_m, "m", 0, MAX_DISTANCE_M, 0),
    FLOAT_FIELD("radius", radius_m, "m", 0, MAX_DISTANCE_M, 0),
    FLOAT_FIELD("angle", angle_deg, "deg", 0, 360, 0),
    WHOLE_FIELD("damage", damage, "hp", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("heal", heal, "hp", 0, MAX_AMOUNT, 0),
    FLOAT_FIELD("pull", pull_m, "m", 0, MAX_DISTANCE_M, 0),
    FLOAT_FIELD("push", push_m, "m", 0, MAX_DISTANCE_M, 0),
    WHOLE_FIELD("windup_ms", windup_ms, "ms", 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("cooldown_ms", cooldown_ms, "ms", 0, MAX_AMOUNT, 0),
    FLOAT_FIELD("view", view_m, "m", 0, MAX_DISTANCE_M, 0),
    WHOLE_FIELD("look", look, NULL, 0, MAX_AMOUNT, 0),
    WHOLE_FIELD("duration_ms", duration_ms, "ms", 0, MAX_AMOUNT, 0),
};

/* These are allowed, since a test may want them, but a designer seldom does. */
static void warn_of_useless_skill(struct loader *loader, void *row, const struct table_row *cells)
{
    const struct skill *skill = row;
    const char *lack = NULL;
    if (skill->shape != SKILL_SINGLE && skill->radius_m == 0)
        lack = "covers an area, but has no radius";
    else if (skill->shape == SKILL_SECTOR && skill->angle_deg == 0)
        lack = "is a sector, but has no angle";
    else if (skill->shape == SKILL_SINGLE && skill->radius_m > 0)
        lack = "has a radius, but its shape is single";
    else if ((skill->view_m > 0 || skill->look) && !skill->duration_ms)
        lack = "changes the view or the look, but has no duration_ms";
    if (lack && cells->sound)
        report_warning(&loader->problems, cells->cells[0].place, "\"%s\" %s", skill->name, lack);
}

const struct layout skill_layout = {
    "skills.csv", "skill", fields, COUNT_OF(fields), sizeof(ROW), warn_of_useless_skill,
};
