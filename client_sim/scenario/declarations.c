#include "declarations.h"

#include <common/array.h>

#include "facts.h"

static struct place place_of_value(const struct statement *statement, size_t index)
{
    return line_place(&statement->line, statement->values[index].column);
}

void declare_view(struct parser *parser, const struct statement *statement)
{
    size_t radius_count = arrlenu(statement->values) - 1;
    if (radius_count > MAX_VIEW_RADII)
        report_problem(&parser->problems, place_of_value(statement, MAX_VIEW_RADII),
                       "expected margin, since a view has at most %d radii", MAX_VIEW_RADII);
    for (size_t i = 1; i < radius_count; i++)
        if (statement->values[i].number <= statement->values[i - 1].number)
            report_problem(&parser->problems, place_of_value(statement, i),
                           "expected a radius above %g, since the nearest comes first",
                           statement->values[i - 1].number);
}

/* ---- Names ---- */

/* Defines the statement's first value, and takes over the row. NULL after a report. */
static struct definition *define(struct parser *parser, const struct statement *statement,
                                 enum name_list list, json_t *row)
{
    const char *name = statement->values[0].text;
    const struct definition *earlier = script_find(parser->script, list, name);
    if (earlier && earlier->line) {
        report_problem(&parser->problems, place_of_value(statement, 0),
                       "expected a new name, but line %u defines %s", earlier->line, earlier->name);
        json_decref(row);
        return NULL;
    }
    struct definition *definition =
        script_define(parser->script, list, name, statement->line.place.line, row);
    if (!definition)
        report_problem(&parser->problems, place_of_value(statement, 0),
                       "expected at most %d names of one kind", MAX_NAMES_OF_A_KIND);
    return definition;
}

/* Takes over the defaults, and returns them with the statement's keys put over them. */
static json_t *row_of(const struct statement *statement, json_t *defaults)
{
    for (size_t i = 0; i < arrlenu(statement->pairs); i++) {
        const struct pair *pair = &statement->pairs[i];
        json_object_set_new(defaults, pair->key->name,
                            value_type_is_number(pair->key->type) ? json_real(pair->value.number)
                                                                  : json_string(pair->value.text));
    }
    return defaults;
}

void declare_skill(struct parser *parser, const struct statement *statement)
{
    define(parser, statement, LIST_SKILLS,
           row_of(statement, json_pack("{s:s}", "shape", "single")));
}

void declare_scene(struct parser *parser, const struct statement *statement)
{
    bool has_map = statement_value(statement, "map") != NULL;
    parser->script->has_map |= has_map;
    json_t *defaults = open_scene_row();
    if (has_map) {
        json_object_del(defaults, "width");
        json_object_del(defaults, "height");
    }
    define(parser, statement, LIST_SCENES, row_of(statement, defaults));
}

void declare_monster_type(struct parser *parser, const struct statement *statement)
{
    json_t *defaults = json_pack("{s:i, s:i}", "hp", DEFAULT_HP, "speed", DEFAULT_SPEED_M_S);
    define(parser, statement, LIST_MONSTER_TYPES, row_of(statement, defaults));
}

void declare_npc_type(struct parser *parser, const struct statement *statement)
{
    define(parser, statement, LIST_NPC_TYPES, row_of(statement, json_object()));
}

static void warn_if_off_scene(struct parser *parser, const struct statement *statement)
{
    const struct value *named = statement_value(statement, "scene");
    const struct definition *scene =
        &parser->script->lists[LIST_SCENES][named ? (size_t)named->number : 0];
    double width_m = fact_number(scene->row, "width"), height_m = fact_number(scene->row, "height");
    struct vec2 at = statement_point(statement, 1);
    if (width_m > 0 && (at.x < 0 || at.y < 0 || at.x > width_m || at.y > height_m))
        report_warning(&parser->problems, place_of_value(statement, 1),
                       "%s reaches from 0 0 to %g %g, so %s will stand at its edge", scene->name,
                       width_m, height_m, statement->values[0].text);
}

static void define_entity(struct parser *parser, const struct statement *statement,
                          Sl__EntityKind kind)
{
    struct definition *definition = define(parser, statement, LIST_ENTITIES, json_object());
    if (!definition)
        return;
    warn_if_off_scene(parser, statement);
    definition->kind = kind;
    statement->values[0].text = definition->name;
}

void declare_player(struct parser *parser, const struct statement *statement)
{
    define_entity(parser, statement, SL__ENTITY_KIND__KIND_PLAYER);
}

static void warn_if_skill_is_idle(struct parser *parser, const struct statement *statement)
{
    const struct value *skill = statement_value(statement, "skill");
    if (skill && !statement_value(statement, "aggro") && !statement_value(statement, "type"))
        report_warning(&parser->problems, line_place(&statement->line, skill->column),
                       "%s has no aggro, so it will cast %s only when told to",
                       statement->values[0].text, skill->text);
}

void declare_monster(struct parser *parser, const struct statement *statement)
{
    static const char *const KEYS_OF_A_TYPE[] = {"aggro", "leash", "skill", "respawn_ms"};
    for (size_t i = 0; i < COUNT_OF(KEYS_OF_A_TYPE) && statement_value(statement, "type"); i++) {
        const struct value *value = statement_value(statement, KEYS_OF_A_TYPE[i]);
        if (value)
            report_problem(&parser->problems, line_place(&statement->line, value->column),
                           "expected %s to come from the type, not beside it", KEYS_OF_A_TYPE[i]);
    }
    warn_if_skill_is_idle(parser, statement);
    define_entity(parser, statement, SL__ENTITY_KIND__KIND_MONSTER);
}

void declare_npc(struct parser *parser, const struct statement *statement)
{
    define_entity(parser, statement, SL__ENTITY_KIND__KIND_NPC);
}

/* Expectations can still name it, and a later line may define it again. */
void declare_removal(struct parser *parser, const struct statement *statement)
{
    script_find(parser->script, LIST_ENTITIES, statement->values[0].text)->line = 0;
}

/* ---- Time ---- */

void count_steps(struct parser *parser, const struct statement *statement, double steps)
{
    if (parser->step_count > MAX_SCRIPT_STEPS)
        return;
    for (size_t i = 0; i < arrlenu(parser->open_repeats) && i < MAX_REPEAT_DEPTH; i++)
        steps *= parser->script->statements[parser->open_repeats[i]].values[0].number;
    parser->step_count += steps;
    if (parser->step_count > MAX_SCRIPT_STEPS)
        report_problem(&parser->problems, statement->line.place,
                       "expected at most %d statements and ticks in all, counting repeats",
                       MAX_SCRIPT_STEPS);
}

void declare_ticks(struct parser *parser, const struct statement *statement)
{
    count_steps(parser, statement, statement->values[0].number);
}

void declare_repeat(struct parser *parser, const struct statement *statement)
{
    if (arrlenu(parser->open_repeats) == MAX_REPEAT_DEPTH)
        report_problem(&parser->problems, statement->line.place,
                       "expected at most %d repeats inside each other", MAX_REPEAT_DEPTH);
    arrput(parser->open_repeats, arrlenu(parser->script->statements) - 1);
}

void declare_end(struct parser *parser, const struct statement *statement)
{
    if (arrlenu(parser->open_repeats) == 0) {
        report_problem(&parser->problems, statement->line.place,
                       "expected a repeat above this end");
        return;
    }
    size_t opening = arrpop(parser->open_repeats);
    struct statement *statements = parser->script->statements;
    statements[opening].body_length = arrlenu(statements) - 1 - opening;
}
