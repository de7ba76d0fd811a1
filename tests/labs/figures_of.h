/* Runs client_sim in the suite's scratch folder, and reads the JSON that it writes. */
#pragma once

#include <jansson.h>

#include <scratch_folder.h>
#include <shell.h>

#define SIM "'" PROGRAM_DIR "/client_sim' "
#define PAYLOAD "payload_bytes_per_client_s"

static json_t *figures; /* of the latest command */

/* A group's teardown. */
static inline int forget_figures(void **state)
{
    (void)state;
    json_decref(figures);
    return 0;
}

/* Also checks that only JSON goes to standard output, and that no scratch folder is left. */
static inline void figures_of(const char *subcommand, const char *options)
{
    char *command = format_text(
        "mkdir t && TMPDIR=$PWD/t " SIM "%s --json - %s >out.json && rmdir t", subcommand, options);
    if (shell_in(folder, command) != 0)
        fail_msg("%s failed: %s", options, shell_output);
    char *path = format_text("%s/out.json", folder);
    json_decref(figures);
    figures = json_load_file(path, 0, NULL);
    assert_non_null(figures);
    free(path);
    free(command);
}

static inline void measure(const char *options)
{
    figures_of("bandwidth", options);
}

static inline json_t *run_at(size_t run)
{
    return json_array_get(json_object_get(figures, "runs"), run);
}

static inline json_t *value_of(size_t run, size_t mode, const char *key)
{
    json_t *value =
        json_object_get(json_array_get(json_object_get(run_at(run), "modes"), mode), key);
    assert_non_null(value);
    return value;
}

static inline double number_of(size_t run, size_t mode, const char *key)
{
    return json_number_value(value_of(run, mode, key));
}

/* Of a value that is an object, or a list with an item for each level. */
static inline double member_of(size_t mode, const char *key, const char *member)
{
    return json_number_value(json_object_get(value_of(0, mode, key), member));
}

static inline double level_of(size_t run, size_t mode, const char *key, size_t level)
{
    return json_number_value(json_array_get(value_of(run, mode, key), level));
}
