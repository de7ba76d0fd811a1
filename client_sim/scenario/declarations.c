#include "declarations.h"

#include <common/array.h>
#include <common/spelling.h>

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
    const struct definition *earlier = scenario_find(parser->scenario, list, name);
    if (earlier && earlier->line) {
        report_problem(&parser->problems, place_of_value(statement, 0),
                       "expected a new name, but line %u defines %s", earlier->line, earlier->name);
        json_decref(row);
        return NULL;
    }
    struct definition *definition =
        scenario_define(parser->scenario, list, name, statement->line.place.line, row);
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

void declare_status(struct parser *parser, const struct statement *statement)
{
    define(parser, statement, LIST_STATUSES, row_of(statement, json_object()));
}

/* A line above may have been read by the data folder's row, whose type may be another. */
void declare_property(struct parser *parser, const struct statement *statement)
{
    const struct definition *property =
        define(parser, statement, LIST_PROPERTIES, row_of(statement, json_object()));
    const struct statement *statements = parser->scenario->statements;
    for (size_t i = 0; property && i + 1 < arrlenu(statements); i++) {
        for (size_t j = 0; j < arrlenu(statements[i].pairs); j++) {
            if (statements[i].pairs[j].name != property->name)
                continue;
            report_problem(&parser->problems, statement->line.place,
                           "expected this above line %u, which uses %s",
                           statements[i].line.place.line, property->name);
            return;
        }
    }
}

void warn_if_scene_is_real(struct parser *parser, const struct statement *statement,
                           const struct value *name)
{
    const json_t *scenes = json_object_get(parser->scenario->content, "scenes");
    for (size_t i = 0; i < json_array_size(scenes); i++)
        if (spelling_is_same(fact_text(json_array_get(scenes, i), "name"), name->text))
            report_warning(&parser->problems, line_place(&statement->line, name->column),
                           "this %s is empty ground, and not the data folder's scene; "
                           "for that one, start the scenario with `world`",
                           name->text);
}

/* In a real world, the line changes only the columns that it gives. */
void declare_scene(struct parser *parser, const struct statement *statement)
{
    struct scenario *scenario = parser->scenario;
    const struct definition *real =
        scenario->uses_world ? scenario_find(scenario, LIST_SCENES, statement->values[0].text)
                             : NULL;
    json_t *defaults = real ? json_copy(real->row) : open_scene_row();
    if (statement_value(statement, "map")) {
        scenario->names_by_type = true;
        json_object_del(defaults, "width");
        json_object_del(defaults, "height");
    } else if (!real) {
        warn_if_scene_is_real(parser, statement, &statement->values[0]);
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
        &parser->scenario->lists[LIST_SCENES][named ? (size_t)named->number : 0];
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
    scenario_find(parser->scenario, LIST_ENTITIES, statement->values[0].text)->line = 0;
}

/* ---- The world and its scripts ---- */

void declare_world(struct parser *parser, const struct statement *statement)
{
    struct scenario *scenario = parser->scenario;
    if (scenario->uses_world || scenario->lists[LIST_ENTITIES] ||
        arrlenu(scenario->lists[LIST_SCENES]) > 1 || scenario->lists[LIST_SCENES][0].line)
        report_problem(&parser->problems, statement->line.place,
                       "expected world once, above every scene, player, monster and NPC");
    else if (json_array_size(json_object_get(scenario->content, "scenes")) == 0)
        report_problem(&parser->problems, statement->line.place,
                       "expected the data folder to have a scene");
    else
        scenario_use_world(scenario);
}

static void add_script_file(struct parser *parser, struct script_file file)
{
    parser->scenario->names_by_type = true;
    arrput(parser->scenario->script_files, file);
}

/* Scripts share one folder on the server. */
void declare_script(struct parser *parser, const struct statement *statement)
{
    const struct script_file *files = parser->scenario->script_files;
    struct script_file file = {statement->values[0].text, SCRIPT_AT_START,
                               statement->line.place.line};
    for (size_t i = 0; i < arrlenu(files); i++)
        if (files[i].use == SCRIPT_AT_START &&
            strcmp(basename(files[i].path), basename(file.path)) == 0)
            report_problem(&parser->problems, place_of_value(statement, 0),
                           "expected a new name, but line %u loads %s", files[i].line,
                           files[i].path);
    add_script_file(parser, file);
}

void declare_reload(struct parser *parser, const struct statement *statement)
{
    add_script_file(parser, (struct script_file){statement->values[0].text, SCRIPT_RELOADED,
                                                 statement->line.place.line});
}

void declare_request(struct parser *parser, const struct statement *statement)
{
    const size_t first_argument = 2;
    if (arrlenu(statement->values) > first_argument + MAX_REQUEST_ARGUMENTS)
        report_problem(&parser->problems,
                       place_of_value(statement, first_argument + MAX_REQUEST_ARGUMENTS),
                       "expected at most %d values in a request", MAX_REQUEST_ARGUMENTS);
}

void declare_counters(struct parser *parser, const struct statement *statement)
{
    for (size_t i = 0; i < arrlenu(statement->pairs); i++)
        parser->scenario->expects_script_errors |=
            strncmp(statement->pairs[i].name, SCRIPT_ERRORS_COUNTER,
                    strlen(SCRIPT_ERRORS_COUNTER)) == 0;
}

/* ---- Time ---- */

void count_steps(struct parser *parser, const struct statement *statement, double steps)
{
    if (parser->step_count > MAX_SCENARIO_STEPS)
        return;
    for (size_t i = 0; i < arrlenu(parser->open_repeats) && i < MAX_REPEAT_DEPTH; i++)
        steps *= parser->scenario->statements[parser->open_repeats[i]].values[0].number;
    parser->step_count += steps;
    if (parser->step_count > MAX_SCENARIO_STEPS)
        report_problem(&parser->problems, statement->line.place,
                       "expected at most %d statements and ticks in all, counting repeats",
                       MAX_SCENARIO_STEPS);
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
    arrput(parser->open_repeats, arrlenu(parser->scenario->statements) - 1);
}

void declare_end(struct parser *parser, const struct statement *statement)
{
    if (arrlenu(parser->open_repeats) == 0) {
        report_problem(&parser->problems, statement->line.place,
                       "expected a repeat above this end");
        return;
    }
    size_t opening = arrpop(parser->open_repeats);
    struct statement *statements = parser->scenario->statements;
    statements[opening].body_length = arrlenu(statements) - 1 - opening;
}
