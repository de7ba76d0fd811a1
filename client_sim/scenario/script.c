#include "script.h"

#include <strings.h>

#include <common/array.h>
#include <common/spelling.h>

#include "forms.h"

/* Where the content's summary lists what a scenario can use by name. */
static const char *const CONTENT_KEYS[LIST_COUNT] = {
    [LIST_SKILLS] = "skills", [LIST_MONSTER_TYPES] = "monsters", [LIST_NPC_TYPES] = "npcs"};

struct definition *script_find(const struct script *script, enum name_list list, const char *name)
{
    char *folded_name = spelling_folded(name);
    struct definition *found = NULL;
    for (size_t i = 0; i < arrlenu(script->lists[list]) && !found; i++)
        if (strcmp(script->lists[list][i].folded_name, folded_name) == 0)
            found = &script->lists[list][i];
    free(folded_name);
    return found;
}

static struct definition *append_definition(struct script *script, enum name_list list,
                                            const char *name)
{
    struct definition definition = {.name = spelling_tidied(name),
                                    .folded_name = spelling_folded(name)};
    arrput(script->lists[list], definition);
    return &arrlast(script->lists[list]);
}

struct definition *script_define(struct script *script, enum name_list list, const char *name,
                                 uint32_t line, json_t *row)
{
    struct definition *definition = script_find(script, list, name);
    if (!definition && script->defined_counts[list] == MAX_NAMES_OF_A_KIND) {
        json_decref(row);
        return NULL;
    }
    if (!definition) {
        definition = append_definition(script, list, name);
        script->defined_counts[list]++;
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

/* The language's own, and any numeric column that the server's skills have gained. */
static struct key *list_skill_keys(json_t *loaded_skill)
{
    struct key *keys = NULL;
    for (const struct key *key = SKILL_KEYS; key->name; key++)
        arrput(keys, *key);
    for (void *at = json_object_iter(loaded_skill); at;
         at = json_object_iter_next(loaded_skill, at)) {
        const char *column = json_object_iter_key(at);
        if (json_is_number(json_object_iter_value(at)) && !key_find(SKILL_KEYS, column))
            arrput(keys, ((struct key){.name = column, .type = &NUMBER}));
    }
    arrput(keys, (struct key){0});
    return keys;
}

struct script *script_create(const char *file_name, const json_t *content)
{
    struct script *script = allocate_zeroed(1, sizeof *script);
    script->file_name = copy_text(file_name);
    script->skill_keys =
        list_skill_keys(json_array_get(json_object_get(content, CONTENT_KEYS[LIST_SKILLS]), 0));
    script_define(script, LIST_SCENES, FIRST_SCENE_NAME, 0, open_scene_row());
    for (enum name_list list = 0; list < LIST_COUNT; list++) {
        const json_t *rows = json_object_get(content, CONTENT_KEYS[list]);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            json_t *row = json_array_get(rows, i);
            const char *name = json_string_value(json_object_get(row, "name"));
            append_definition(script, list, name)->row = json_incref(row);
        }
    }
    return script;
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

void script_free(struct script *script)
{
    if (!script)
        return;
    for (size_t i = 0; i < arrlenu(script->statements); i++)
        statement_free(&script->statements[i]);
    arrfree(script->statements);
    for (size_t list = 0; list < LIST_COUNT; list++)
        free_definitions(script->lists[list]);
    arrfree(script->skill_keys);
    free(script->file_name);
    free(script);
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
