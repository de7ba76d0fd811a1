/* scene_server: loads the content, and then checks it, replays a journal or serves. */
#include <stdlib.h>

#include <common/figures.h>
#include <common/paths.h>

#include "replay.h"
#include "serve.h"

static struct content *load_content(const struct settings *settings)
{
    char *demo_world = shipped_folder_path("data");
    const char *folder = settings->data_folder ? settings->data_folder : demo_world;
    struct content_options options = {folder, settings->map_path, .is_strict = settings->is_strict};
    struct content *content = content_open(&options, stderr);
    free(demo_world);
    return content;
}

static enum exit_status summarise(const struct content *content, const char *json_path)
{
    content_print_summary(content, figures_table_stream(json_path));
    return figures_write_json(json_path, content_summary_json(content)) ? EXIT_OK : EXIT_RUN_FAILED;
}

int main(int argc, char **argv)
{
    struct settings settings = settings_from_arguments(argc, argv);
    struct content *content =
        figures_can_write(settings.json_path) ? load_content(&settings) : NULL;
    if (!content)
        return EXIT_BAD_INPUT;
    settings.world.content = content;

    enum exit_status status;
    if (settings.check_only)
        status = summarise(content, settings.json_path);
    else if (settings.replay_path)
        status = replay(&settings);
    else
        status = serve(&settings);
    content_free(content);
    return (int)status;
}
