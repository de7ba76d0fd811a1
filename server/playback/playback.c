#include <playback/playback.h>

#include <inttypes.h>
#include <stdlib.h>

#include <common/log.h>
#include <common/memory.h>
#include <common/paths.h>

static struct content *load_quietly(const struct content_options *options)
{
    char *text;
    size_t size;
    FILE *report = open_memstream(&text, &size);
    if (!report)
        abort_out_of_memory();
    struct content *content = content_open(options, report);
    fclose(report);
    free(text);
    return content;
}

/* Tries the user's folder, the first release's demo world, and today's, which a user may have
 * edited. Whichever has the journal's fingerprint is the content that it was recorded with. */
static struct content *find_content(const struct journal_header *header,
                                    struct content_options options)
{
    char *first_demo = shipped_folder_path("demo-1"), *demo = shipped_folder_path("data");
    const char *const folders[] = {options.data_folder, first_demo, demo};
    struct content *content = NULL;
    for (size_t i = 0; i < COUNT_OF(folders) && !content; i++) {
        if (!(options.data_folder = folders[i]))
            continue;
        bool is_users = i == 0;
        content = is_users ? content_open(&options, stderr) : load_quietly(&options);
        if (content && content->fingerprint != header->content_fingerprint) {
            content_free(content);
            content = NULL;
        }
    }
    free(first_demo);
    free(demo);
    return content;
}

static bool load_content(struct playback *playback, const char *path,
                         struct content_options options, struct failure *failure)
{
    const struct journal_header *header = &playback->header;
    options.rules_version = header->rules_version;
    if (!header->content.file_count)
        return (playback->content = find_content(header, options)) ||
               failed(failure,
                      "%s was recorded with other content (fingerprint %016" PRIx64
                      ", release %s): give the same --data and --map",
                      path, header->content_fingerprint, header->release);

    if (options.data_folder || options.map_path)
        log_info("%s holds its own content, so --data and --map are not used", path);
    options.bundle = &header->content;
    return (playback->content = content_open(&options, stderr)) ||
           failed(failure, "the content in %s cannot be loaded", path);
}

static bool check_header(const struct journal_header *header, const char *path,
                         struct failure *failure)
{
    if (header->rules_version > WORLD_RULES_VERSION)
        return failed(failure,
                      "%s needs the newer game rules of release %s (version %" PRIu32
                      "; this server knows up to %d)",
                      path, header->release, header->rules_version, WORLD_RULES_VERSION);
    return header->tick_hz <= MAX_TICK_HZ ||
           failed(failure, "%s has an impossible tick rate", path);
}

bool playback_open(struct playback *playback, const char *path, const char *data_folder,
                   const char *map_path, struct failure *failure)
{
    *playback = (struct playback){0};
    const struct journal_header *header = &playback->header;
    playback->journal = journal_open(path, &playback->header, failure);
    if (!playback->journal)
        return false;
    struct content_options options = {.data_folder = data_folder, .map_path = map_path};
    if (!check_header(header, path, failure) || !load_content(playback, path, options, failure)) {
        journal_close(playback->journal);
        return false;
    }
    playback->world_options = (struct world_options){.content = playback->content,
                                                     .tick_hz = header->tick_hz,
                                                     .seed = header->seed,
                                                     .aoi_threads = 1,
                                                     .rules_version = header->rules_version};
    /* The hash of rules 1 covered the insides of that release's world. */
    playback->has_comparable_hashes = header->rules_version > 1 || WORLD_RULES_VERSION == 1;
    return true;
}

void playback_close(struct playback *playback)
{
    content_free(playback->content);
    journal_close(playback->journal);
}
