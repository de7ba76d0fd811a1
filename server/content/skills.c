/* The columns of skills.csv. */
#include "tables.h"

#define ROW struct skill

static const char *const shape_names[] = {[SKILL_SINGLE] = "single",
                                          [SKILL_CIRCLE] = "circle",
                                          [SKILL_SECTOR] = "sector",
                                          [SKILL_LINE] = "line"};

static void read_shape(struct reading reading, void *member)
{
    *(enum skill_shape *)member =
        (enum skill_shape)read_choice(reading, shape_names, COUNT_OF(shape_names));
}

static json_t *shape_to_json(const void *member)
{
    return json_string(shape_names[*(const enum skill_shape *)member]);
}

static const void *named_row(struct reading reading, const struct catalogue *catalogue)
{
    const struct table_cell *cell = reading.cell;
    return cell->filled ? catalogue_require(catalogue, cell->text, cell->place, reading.problems)
                        : NULL;
}

static void read_status(struct reading reading, void *member)
{
    *(const struct status **)member = named_row(reading, &reading.tables->statuses);
}

static json_t *status_to_json(const void *member)
{
    const struct status *status = *(const struct status *const *)member;
    return json_string(status ? status->name : "");
}

static void read_resource(struct reading reading, void *member)
{
    const struct property *resource = named_row(reading, &reading.tables->properties);
    *(const struct property **)member = resource;
    if (resource && resource->type != PROPERTY_INT && resource->type != PROPERTY_FLOAT)
        report_problem(reading.problems, reading.cell->place,
                       "the resource \"%s\" must be an int or a float", resource->name);
}

static json_t *resource_to_json(const void *member)
{
    const struct property *resource = *(const struct property *const *)member;
    return json_string(resource ? resource->name : "");
}

/* It depends on the resource, which is read first, so it is given the whole row. */
static void read_cost(struct reading reading, void *row)
{
    struct skill *skill = row;
    skill->cost = reading.cell->filled ? reading.cell->number : 0;
    if (skill->cost > 0 && !skill->resource)
        report_problem(reading.problems, reading.cell->place,
                       "cost is %s, but the skill has no resource to pay it from",
                       reading.cell->text);
    else if (skill->cost != floor(skill->cost) && skill->resource->type == PROPERTY_INT)
        report_problem(reading.problems, reading.cell->place,
                       "cost is %s, but must be a whole number, since \"%s\" is an int",
                       reading.cell->text, skill->resource->name);
}

static json_t *cost_to_json(const void *row)
{
    return double_field.to_json(&((const struct skill *)row)->cost);
}

static const struct field_type shape_field = {read_shape, shape_to_json};
static const struct field_type status_field = {read_status, status_to_json};
static const struct field_type resource_field = {read_resource, resource_to_json};
static const struct field_type cost_field = {read_cost, cost_to_json};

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
    FLOAT_FIELD("width", width_m, "m", 0, MAX_DISTANCE_M, 0, LATE),
    FLOAT_FIELD("projectile_speed", projectile_speed_m_s, "m/s", 0, MAX_SPEED_M_S, 0, LATE),
    WHOLE_FIELD("linger_ms", linger_ms, "ms", 0, MAX_AMOUNT, 0, LATE),
    WHOLE_FIELD("pulse_ms", pulse_ms, "ms", 0, MAX_AMOUNT, 0, LATE),
    TEXT_FIELD("status", status, status_field, 0, LATE),
    TEXT_FIELD("resource", resource, resource_field, 0, LATE),
    {{"cost", CELL_NUMBER, .most = MAX_AMOUNT, LATE}, .type = &cost_field},
    TEXT_FIELD("needs_sight", needs_sight, flag_field, 0, LATE),
};

static const char *flaw_in_shape(const struct skill *skill)
{
    if (skill->shape != SKILL_SINGLE && skill->radius_m == 0)
        return "covers an area, but has no radius";
    if (skill->shape == SKILL_SECTOR && skill->angle_deg == 0)
        return "is a sector, but has no angle";
    if (skill->shape == SKILL_SINGLE && skill->radius_m > 0)
        return "has a radius, but its shape is single";
    if (skill->shape == SKILL_LINE && skill->width_m == 0)
        return "is a line, but has no width";
    if (skill->shape != SKILL_LINE && skill->width_m > 0)
        return "has a width, but is not a line";
    if (skill->shape == SKILL_SECTOR && skill->projectile_speed_m_s > 0)
        return "has a projectile_speed, but a sector doesn't fly";
    return NULL;
}

static const char *flaw_in_timing(const struct skill *skill)
{
    bool changes_caster = skill->view_m > 0 || skill->look;
    if (changes_caster && !skill->duration_ms)
        return "changes the view or the look, but has no duration_ms";
    if (!changes_caster && skill->duration_ms)
        return "has a duration_ms, which does nothing without a view or a look; to make an effect "
               "last, give it a status or linger_ms";
    if (skill->linger_ms && skill->shape == SKILL_SINGLE)
        return "has linger_ms, but no area to linger in";
    if (skill->linger_ms && (!skill->pulse_ms || skill->pulse_ms > skill->linger_ms))
        return "lingers, but has no pulse_ms within that time, so it strikes only once";
    if (!skill->linger_ms && skill->pulse_ms)
        return "has a pulse_ms, which does nothing without linger_ms";
    return NULL;
}

/* These are allowed, since a test may want them, but a designer seldom does. */
static void warn_of_useless_skill(struct reading reading, void *row, const struct table_row *cells)
{
    const struct skill *skill = row;
    const char *flaws[] = {flaw_in_shape(skill), flaw_in_timing(skill)};
    for (size_t i = 0; i < COUNT_OF(flaws) && cells->sound; i++) {
        if (flaws[i])
            report_warning(reading.problems, cells->cells[0].place, "\"%s\" %s", skill->name,
                           flaws[i]);
    }
}

const struct layout skill_layout = {"skills.csv", "skill",
                                    fields,       COUNT_OF(fields),
                                    sizeof(ROW),  .finish_row = warn_of_useless_skill};
