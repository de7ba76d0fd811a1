/* One scenario file from start to end: read it, start its server, play it and clean up. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include <common/cli.h>

struct play_options {
    const char *aoi_index, *sync_mode; /* NULL for the server's default */
    const char *data_folder;
    json_t *content; /* the data folder's summary */
    FILE *trace;     /* NULL for none */
    bool records_playback;
};

struct result {
    const char *path;
    enum exit_status status;
    char *report; /* why it failed, and any warnings; the caller frees it */
    double seconds;
    json_t *playback; /* NULL unless it was asked for and played; the caller frees it */
};

/* Sets `options->content`, and has the server check the options. Logs why that failed. */
bool play_load_content(struct play_options *options);

struct result play_file(const char *path, const struct play_options *options);

/* "passed", "failed" or "invalid". */
const char *result_word(const struct result *result);

/* Its "file", "result" and "report". A path or a log may not be UTF-8, and then it is null. */
json_t *result_json(const struct result *result);

size_t results_with(const struct result *results, size_t count, enum exit_status status);
