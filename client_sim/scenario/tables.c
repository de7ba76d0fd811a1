#include "tables.h"

#include <common/array.h>
#include <common/output_file.h>
#include <harness/scratch.h>

#include "facts.h"

static const char *const TABLE_FILES[] = {
    [LIST_SCENES] = "scenes.csv",          [LIST_SKILLS] = "skills.csv",
    [LIST_MONSTER_TYPES] = "monsters.csv", [LIST_NPC_TYPES] = "npcs.csv",
    [LIST_STATUSES] = "statuses.csv",      [LIST_PROPERTIES] = "properties.csv",
    [LIST_PLAYER_TYPES] = "players.csv"};

static char *find_in(const char *folder, const char *path)
{
    char *joined = path[0] == '/' ? copy_text(path) : format_text("%s/%s", folder, path);
    char *found = realpath(joined, NULL);
    free(joined);
    return found;
}

static bool is_worlds_map(const struct scenario *scenario, size_t scene, const char *map)
{
    const json_t *real = json_array_get(json_object_get(scenario->content, "scenes"), scene);
    return scenario->uses_world && strcmp(fact_text(real, "map"), map) == 0;
}

bool tables_find_maps(const struct scenario *scenario, const char *data_folder, FILE *report)
{
    struct problems problems = {.stream = report, .limit = MAX_NAMES_OF_A_KIND};
    char *own_folder = scenario_path_beside(scenario, "");
    for (size_t i = 0; i < arrlenu(scenario->lists[LIST_SCENES]); i++) {
        const struct definition *scene = &scenario->lists[LIST_SCENES][i];
        const char *map = fact_text(scene->row, "map");
        if (!*map)
            continue;
        char *found = find_in(is_worlds_map(scenario, i, map) ? "." : own_folder, map);
        if (!found)
            found = find_in(data_folder, map);
        struct place place = {scenario->file_name, scene->line, 0};
        struct failure failure;
        if (found && !output_check_input(found, &failure))
            report_problem(&problems, place, "%s", failure.text);
        else if (found)
            json_object_set_new(scene->row, "map", json_string_nocheck(found));
        else
            report_problem(&problems, place, "expected the map \"%s\" to be in %s or in %s", map,
                           own_folder, data_folder);
        free(found);
    }
    free(own_folder);
    return problems.count == 0;
}

static bool check_output_in(const char *folder, const char *subfolder, const char *name,
                            struct failure *failure)
{
    char *path = format_text("%s/%s%s", folder, subfolder, name);
    bool is_apart = output_check_input(path, failure);
    free(path);
    return is_apart;
}

bool tables_check_outputs(const json_t *content, const char *data_folder, struct failure *failure)
{
    const json_t *scenes = json_object_get(content, "scenes");
    const json_t *scripts = json_object_get(content, "scripts");
    bool are_apart = true;
    for (size_t i = 0; i < COUNT_OF(TABLE_FILES); i++)
        are_apart &= check_output_in(data_folder, "", TABLE_FILES[i], failure);
    for (size_t i = 0; i < json_array_size(scripts); i++)
        are_apart &= check_output_in(data_folder, "scripts/",
                                     json_string_value(json_array_get(scripts, i)), failure);
    for (size_t i = 0; i < json_array_size(scenes); i++)
        are_apart &= output_check_input(fact_text(json_array_get(scenes, i), "map"), failure);
    return are_apart;
}

bool tables_write(const struct scenario *scenario, const char *folder, struct failure *failure)
{
    bool written = true;
    for (size_t list = 0; list < COUNT_OF(TABLE_FILES) && written; list++) {
        json_t *rows = json_array();
        for (size_t i = 0; i < arrlenu(scenario->lists[list]); i++)
            json_array_append(rows, scenario->lists[list][i].row);
        written = scratch_write_table(folder, TABLE_FILES[list], rows, failure);
        json_decref(rows);
    }
    return written;
}

/* Of a log line that starts "FOLDER/TABLE:LINE:COLUMN: ". Points `cause` at what follows. */
static const struct definition *row_of_log_line(const struct scenario *scenario, const char *folder,
                                                const char *line, const char **cause)
{
    const size_t first_row_line = 2;
    const struct definition *found = NULL;
    for (size_t list = 0; list < COUNT_OF(TABLE_FILES); list++) {
        char *start = format_text("%s/%s:", folder, TABLE_FILES[list]);
        if (strncmp(line, start, strlen(start)) == 0) {
            const char *place = line + strlen(start);
            size_t row = strtoul(place, NULL, 10) - first_row_line;
            found = row < arrlenu(scenario->lists[list]) ? &scenario->lists[list][row] : NULL;
            *cause = place + strspn(place, "0123456789:");
        }
        free(start);
    }
    return found;
}

void tables_relay_log(const struct scenario *scenario, const char *folder, const char *log,
                      bool all, FILE *report)
{
    char *lines = copy_text(log), *scripts = format_text("%s/scripts/", folder), *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *cause = "";
        const struct definition *row = row_of_log_line(scenario, folder, line, &cause);
        if (row && row->line)
            fprintf(report, "%s:%u:%s\n", scenario->file_name, row->line, cause);
        else if (strncmp(line, scripts, strlen(scripts)) == 0)
            fprintf(report, "%s\n", line + strlen(scripts));
        else if (all)
            fprintf(report, "%s\n", line);
    }
    free(lines);
    free(scripts);
}
