#include "scripts.h"

#include <errno.h>
#include <unistd.h>

#include <common/array.h>
#include <common/output_file.h>

/* Editors and macOS leave hidden files, such as "._boss.lua", beside the real ones. */
static bool is_script_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return *name != '.' && extension && strcasecmp(extension, ".lua") == 0;
}

struct script *read_scripts(struct files *files, struct problems *problems)
{
    struct script *scripts = NULL;
    char *folder = format_text("%s/scripts", files->folder);
    char **names = files_list(files, folder);
    size_t total_bytes = 0;
    for (size_t i = 0; i < arrlenu(names); i++) {
        if (!is_script_name(names[i]))
            continue;
        char *path = format_text("%s/%s", folder, names[i]);
        struct text_file file = {0};
        struct failure failure;
        if (!output_check_input(path, &failure))
            report_problem(problems, (struct place){0}, "%s", failure.text);
        else if (!files_read_regular(files, &file, path, MAX_SCRIPT_BYTES, &failure))
            report_ignored(problems, (struct place){0}, "%s; ignoring the script", failure.text);
        else if ((total_bytes += file.size) > MAX_SCRIPT_BYTES || arrlenu(scripts) == MAX_SCRIPTS)
            report_ignored(problems, (struct place){.file = path},
                           "the limit is %d scripts, of %d MiB in all; ignoring this one",
                           MAX_SCRIPTS, MAX_SCRIPT_BYTES >> 20);
        else
            arrput(scripts,
                   ((struct script){copy_text(names[i]), copy_text(file.text), file.size}));
        text_file_free(&file);
        free(path);
    }
    files_free_list(names);
    free(folder);
    return scripts;
}

bool content_read_scripts(const char *data_folder, struct script **scripts, size_t *count,
                          FILE *report)
{
    struct problems problems = {report, MAX_SCRIPTS, .is_strict = true};
    if (access(data_folder, R_OK | X_OK) != 0)
        report_problem(&problems, (struct place){.file = data_folder},
                       "can't open the data folder: %s", strerror(errno));
    *scripts = read_scripts(&(struct files){.folder = data_folder}, &problems);
    if (problems.count) {
        content_free_scripts(*scripts);
        *scripts = NULL;
    }
    *count = arrlenu(*scripts);
    return !problems.count;
}

void content_free_scripts(struct script *scripts)
{
    for (size_t i = 0; i < arrlenu(scripts); i++) {
        free((void *)scripts[i].name);
        free((void *)scripts[i].source);
    }
    arrfree(scripts);
}
