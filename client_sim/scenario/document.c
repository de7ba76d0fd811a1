#include "document.h"

#include <libgen.h>
#include <strings.h>

#include <common/array.h>
#include <common/spelling.h>

/* Where the content's summary lists what a scenario can use by name. */
static const char *const CONTENT_KEYS[LIST_COUNT] = {[LIST_SKILLS] = "skills",
                                                     [LIST_MONSTER_TYPES] = "monsters",
                                                     [LIST_NPC_TYPES] = "npcs",
                                                     [LIST_STATUSES] = "statuses",
                                                     [LIST_PROPERTIES] = "properties"};

struct definition *scenario_find(const struct scenario *scenario, enum name_list list,
                                 const char *name)
{
    char *folded_name = spelling_folded(name);
    struct definition *found = NULL;
    for (size_t i = 0; i < arrlenu(scenario->lists[list]) && !found; i++)
        if (strcmp(scenario->lists[list][i].folded_name, folded_name) == 0)
            found = &scenario->lists[list][i];
    free(folded_name);
    if (!found && list == LIST_SCENES && strcasecmp(name, FIRST_SCENE_NAME) == 0)
        return scenario->lists[LIST_SCENES]; /* whatever the world calls it */
    return found;
}

static struct definition *append_definition(struct scenario *scenario, enum name_list list,
                                            const char *name)
{
    struct definition definition = {.name = spelling_tidied(name),
                                    .folded_name = spelling_folded(name)};
    arrput(scenario->lists[list], definition);
    return &arrlast(scenario->lists[list]);
}

struct definition *scenario_define(struct scenario *scenario, enum name_list list, const char *name,
                                   uint32_t line, json_t *row)
{
    struct definition *definition = scenario_find(scenario, list, name);
    if (!definition && scenario->defined_counts[list] == MAX_NAMES_OF_A_KIND) {
        json_decref(row);
        return NULL;
    }
    if (!definition) {
        definition = append_definition(scenario, list, name);
        scenario->defined_counts[list]++;
    }
    json_decref(definition->row);
    json_object_set_new(row, "name", json_string(definition->name));
    definition->row = row;
    definition->line = line;
    return definition;
}

json_t *open_scene_row(void)
{
    return json_pack("{s:i, s:i, s:s, s:i, s:b}", "width", 1000, "height", 1000, "view", "30 60 80",
                     "margin", DEFAULT_MARGIN_M, "pvp", true);
}

void statement_free(struct statement *statement)
{
    line_free(&statement->line);
    arrfree(statement->values);
    arrfree(statement->pairs);
}

static void free_definitions(struct definition *definitions)
{
    for (size_t i = 0; i < arrlenu(definitions); i++) {
        free(definitions[i].name);
        free(definitions[i].folded_name);
        json_decref(definitions[i].row);
    }
    arrfree(definitions);
}

void scenario_destroy(struct scenario *scenario)
{
    if (!scenario)
        return;
    for (size_t i = 0; i < arrlenu(scenario->statements); i++)
        statement_free(&scenario->statements[i]);
    arrfree(scenario->statements);
    for (size_t list = 0; list < LIST_COUNT; list++)
        free_definitions(scenario->lists[list]);
    for (size_t i = 0; i < arrlenu(scenario->script_files); i++)
        free(scenario->script_files[i].source);
    arrfree(scenario->script_files);
    free(scenario->skill_keys);
    free(scenario->text);
    free(scenario->file_name);
    free(scenario);
}

/* The summary gives a scene's size and counts beside its columns. */
static json_t *row_of_loaded_scene(json_t *scene)
{
    static const char *const FIGURES[] = {"width_m",  "height_m", "blocked_fraction",
                                          "monsters", "npcs",     "portals"};
    json_t *row = json_copy(scene);
    if (!json_string_length(json_object_get(scene, "map"))) {
        json_object_set(row, "width", json_object_get(scene, "width_m"));
        json_object_set(row, "height", json_object_get(scene, "height_m"));
    }
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        json_object_del(row, FIGURES[i]);
    return row;
}

static void add_loaded_rows(struct scenario *scenario, enum name_list list, const char *content_key)
{
    const json_t *rows = json_object_get(scenario->content, content_key);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const char *name = json_string_value(json_object_get(row, "name"));
        append_definition(scenario, list, name)->row =
            list == LIST_SCENES ? row_of_loaded_scene(row) : json_incref(row);
    }
}

struct scenario *scenario_create(const char *file_name, const json_t *content)
{
    struct scenario *scenario = allocate_zeroed(1, sizeof *scenario);
    scenario->file_name = copy_text(file_name);
    scenario->content = content;
    scenario_define(scenario, LIST_SCENES, FIRST_SCENE_NAME, 0, open_scene_row());
    for (enum name_list list = 0; list < LIST_COUNT; list++)
        if (CONTENT_KEYS[list])
            add_loaded_rows(scenario, list, CONTENT_KEYS[list]);
    return scenario;
}

void scenario_use_world(struct scenario *scenario)
{
    scenario->uses_world = scenario->names_by_type = true;
    free_definitions(scenario->lists[LIST_SCENES]);
    scenario->lists[LIST_SCENES] = NULL;
    add_loaded_rows(scenario, LIST_SCENES, "scenes");
    add_loaded_rows(scenario, LIST_PLAYER_TYPES, "players");
}

char *scenario_path_beside(const struct scenario *scenario, const char *path)
{
    char *file_name = copy_text(scenario->file_name);
    char *joined = *path == '/' ? copy_text(path) : format_text("%s/%s", dirname(file_name), path);
    free(file_name);
    return joined;
}

void statement_add_names(const struct statement *statement, json_t *names)
{
    for (size_t i = 0; i < arrlenu(statement->values); i++)
        if (statement->values[i].is_entity)
            json_object_set_new(names, statement->values[i].text, json_null());
}

const struct value *statement_value(const struct statement *statement, const char *key)
{
    for (size_t i = 0; i < arrlenu(statement->pairs); i++)
        if (strcasecmp(statement->pairs[i].name, key) == 0)
            return &statement->pairs[i].value;
    return NULL;
}

struct vec2 statement_point(const struct statement *statement, size_t index)
{
    const struct value *values = statement->values + index;
    return (struct vec2){(float)values[0].number, (float)values[1].number};
}
