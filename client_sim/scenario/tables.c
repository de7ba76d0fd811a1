#include "tables.h"

#include <libgen.h>

#include <common/array.h>
#include <harness/scratch.h>

#include "facts.h"

static const char *const TABLE_FILES[] = {[LIST_SCENES] = "scenes.csv",
                                          [LIST_SKILLS] = "skills.csv",
                                          [LIST_MONSTER_TYPES] = "monsters.csv",
                                          [LIST_NPC_TYPES] = "npcs.csv"};

static char *find_in(const char *folder, const char *path)
{
    char *joined = path[0] == '/' ? copy_text(path) : format_text("%s/%s", folder, path);
    char *found = realpath(joined, NULL);
    free(joined);
    return found;
}

bool tables_find_maps(const struct script *script, const char *data_folder, FILE *report)
{
    struct problems problems = {.stream = report, .limit = MAX_NAMES_OF_A_KIND};
    char *file_name = copy_text(script->file_name);
    const char *own_folder = dirname(file_name);
    for (size_t i = 0; i < arrlenu(script->lists[LIST_SCENES]); i++) {
        const struct definition *scene = &script->lists[LIST_SCENES][i];
        const char *map = fact_text(scene->row, "map");
        if (!*map)
            continue;
        char *found = find_in(own_folder, map);
        if (!found)
            found = find_in(data_folder, map);
        if (found)
            json_object_set_new(scene->row, "map", json_string_nocheck(found));
        else
            report_problem(&problems, (struct place){script->file_name, scene->line, 0},
                           "expected the map \"%s\" to be in %s or in %s", map, own_folder,
                           data_folder);
        free(found);
    }
    free(file_name);
    return problems.count == 0;
}

bool tables_write(const struct script *script, const char *folder, struct failure *failure)
{
    bool written = true;
    for (size_t list = 0; list < COUNT_OF(TABLE_FILES) && written; list++) {
        json_t *rows = json_array();
        for (size_t i = 0; i < arrlenu(script->lists[list]); i++)
            json_array_append(rows, script->lists[list][i].row);
        written = scratch_write_table(folder, TABLE_FILES[list], rows, failure);
        json_decref(rows);
    }
    return written;
}

/* Of a log line that starts "FOLDER/TABLE:LINE:COLUMN: ". Points `cause` at what follows. */
static const struct definition *row_of_log_line(const struct script *script, const char *folder,
                                                const char *line, const char **cause)
{
    const size_t first_row_line = 2;
    const struct definition *found = NULL;
    for (size_t list = 0; list < COUNT_OF(TABLE_FILES); list++) {
        char *start = format_text("%s/%s:", folder, TABLE_FILES[list]);
        if (strncmp(line, start, strlen(start)) == 0) {
            const char *place = line + strlen(start);
            size_t row = strtoul(place, NULL, 10) - first_row_line;
            found = row < arrlenu(script->lists[list]) ? &script->lists[list][row] : NULL;
            *cause = place + strspn(place, "0123456789:");
        }
        free(start);
    }
    return found;
}

void tables_relay_log(const struct script *script, const char *folder, const char *log, bool all,
                      FILE *report)
{
    char *lines = copy_text(log), *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *cause = "";
        const struct definition *row = row_of_log_line(script, folder, line, &cause);
        if (row && row->line)
            fprintf(report, "%s:%u:%s\n", script->file_name, row->line, cause);
        else if (all)
            fprintf(report, "%s\n", line);
    }
    free(lines);
}
