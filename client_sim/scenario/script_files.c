#include "script_files.h"

#include <errno.h>
#include <sys/stat.h>

#include <common/array.h>
#include <harness/scratch.h>

/* The server holds scripts to its own limit, which is lower. */
enum {
    MAX_SOURCE_BYTES = 16 << 20
};

static const char *name_of(const struct script_file *file)
{
    return basename(file->path);
}

/* They go first. */
static void add_world_scripts(struct scenario *scenario)
{
    struct script_file *own = scenario->script_files;
    scenario->script_files = NULL;
    const json_t *names = json_object_get(scenario->content, "scripts");
    for (size_t i = 0; i < json_array_size(names); i++) {
        struct script_file file = {.path = json_string_value(json_array_get(names, i)),
                                   .use = SCRIPT_OF_WORLD};
        arrput(scenario->script_files, file);
    }
    for (size_t i = 0; i < arrlenu(own); i++)
        arrput(scenario->script_files, own[i]);
    arrfree(own);
}

static void read_source(const struct scenario *scenario, struct script_file *file,
                        const char *data_folder, struct problems *problems)
{
    char *path = file->use == SCRIPT_OF_WORLD
                     ? format_text("%s/scripts/%s", data_folder, file->path)
                     : scenario_path_beside(scenario, file->path);
    struct text_file text;
    struct failure failure;
    if (text_file_read(&text, path, MAX_SOURCE_BYTES, &failure)) {
        file->source = copy_text(text.text);
        text_file_free(&text);
    } else {
        report_problem(problems, (struct place){scenario->file_name, file->line, 0}, "%s",
                       failure.text);
    }
    free(path);
}

bool script_files_read(struct scenario *scenario, const char *data_folder, FILE *report)
{
    struct problems problems = {.stream = report, .limit = MAX_NAMES_OF_A_KIND};
    if (scenario->uses_world)
        add_world_scripts(scenario);
    for (size_t i = 0; i < arrlenu(scenario->script_files); i++)
        read_source(scenario, &scenario->script_files[i], data_folder, &problems);
    return problems.count == 0;
}

/* The world's come first, so one of the scenario's that has the same name replaces it. */
bool script_files_write(const struct scenario *scenario, const char *folder,
                        struct failure *failure)
{
    char *scripts = format_text("%s/scripts", folder);
    bool written = mkdir(scripts, S_IRWXU) == 0 ||
                   failed(failure, "cannot make %s: %s", scripts, strerror(errno));
    for (size_t i = 0; i < arrlenu(scenario->script_files) && written; i++) {
        const struct script_file *file = &scenario->script_files[i];
        if (file->use != SCRIPT_RELOADED)
            written = scratch_write_text(scripts, name_of(file), file->source, failure);
    }
    free(scripts);
    return written;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Sl__Scripts__Script *)a)->name, ((const Sl__Scripts__Script *)b)->name);
}

static Sl__Scripts__Script wire_script(const struct script_file *file)
{
    Sl__Scripts__Script script = SL__SCRIPTS__SCRIPT__INIT;
    script.name = (char *)name_of(file);
    script.source = (ProtobufCBinaryData){strlen(file->source), (uint8_t *)file->source};
    return script;
}

/* The file of that line, and the world's scripts that it does not replace, in order of name. */
static Sl__Scripts__Script *list_reloaded(const struct script_file *files, uint32_t line)
{
    const struct script_file *fresh = files;
    while (fresh->line != line)
        fresh++;
    Sl__Scripts__Script *scripts = NULL;
    arrput(scripts, wire_script(fresh));
    for (size_t i = 0; i < arrlenu(files); i++)
        if (files[i].use == SCRIPT_OF_WORLD && strcmp(name_of(&files[i]), name_of(fresh)) != 0)
            arrput(scripts, wire_script(&files[i]));
    qsort(scripts, arrlenu(scripts), sizeof *scripts, compare_names);
    return scripts;
}

bool act_reload(struct stage *stage, const struct statement *statement)
{
    Sl__Scripts__Script *scripts =
        list_reloaded(stage->scenario->script_files, statement->line.place.line);
    Sl__Scripts reload = SL__SCRIPTS__INIT;
    for (; reload.n_scripts < arrlenu(scripts); reload.n_scripts++)
        arrput(reload.scripts, &scripts[reload.n_scripts]);
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_RELOAD;
    order.reload = &reload;
    stage_order(stage, "", &order);
    arrfree(reload.scripts);
    arrfree(scripts);
    return true;
}
