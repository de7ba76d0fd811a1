/* scene_server: serves a world, or checks its content, replays a journal or imports a database. */
#include <inttypes.h>
#include <stdlib.h>

#include <common/figures.h>
#include <common/log.h>
#include <common/paths.h>
#include <store/import.h>

#include "replay.h"
#include "serve.h"

static struct content *load_content(const struct settings *settings)
{
    char *demo_world = shipped_folder_path("data");
    const char *folder = settings->data_folder ? settings->data_folder : demo_world;
    struct content_options options = {folder, settings->map_path,
                                      .keeps_files = settings->record_path,
                                      .is_strict = settings->is_strict};
    struct content *content = content_open(&options, stderr);
    struct failure failure;
    if (content &&
        !world_check_scripts(content, content->scripts, content->script_count, &failure)) {
        log_error("%s/scripts/%s", folder, failure.text);
        content_free(content);
        content = NULL;
    }
    free(demo_world);
    return content;
}

static enum exit_status summarise(const struct content *content, const char *json_path)
{
    content_print_summary(content, figures_table_stream(json_path));
    return figures_write_json(json_path, content_summary_json(content)) ? EXIT_OK : EXIT_RUN_FAILED;
}

static enum exit_status import_database(const struct settings *settings)
{
    struct failure failure;
    struct import_counts counts;
    if (!store_import(settings->import_path, settings->database_path, &counts, &failure)) {
        log_error("%s", failure.text);
        return EXIT_BAD_INPUT;
    }
    fprintf(figures_table_stream(settings->json_path),
            "imported %" PRIu64 " players, %" PRIu64
            " friendships and the bans and mutes of %" PRIu64 " names\n",
            counts.players, counts.friendships, counts.sanctions);
    json_t *figures =
        json_pack("{so so so}", "players", json_of_count(counts.players), "friendships",
                  json_of_count(counts.friendships), "sanctions", json_of_count(counts.sanctions));
    return figures_write_json(settings->json_path, figures) ? EXIT_OK : EXIT_RUN_FAILED;
}

int main(int argc, char **argv)
{
    struct settings settings = settings_from_arguments(argc, argv);
    if (!figures_can_write(settings.json_path))
        return EXIT_BAD_INPUT;
    if (settings.import_path)
        return (int)import_database(&settings);
    if (settings.replay_path)
        return (int)replay(&settings);

    struct content *content = load_content(&settings);
    if (!content)
        return EXIT_BAD_INPUT;
    settings.world.content = content;
    enum exit_status status =
        settings.check_only ? summarise(content, settings.json_path) : serve(&settings);
    content_free(content);
    return (int)status;
}
