/* One scenario file from start to end: read it, start its server, play it and clean up. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include <common/cli.h>

struct play_options {
    const char *aoi_index, *sync_mode; /* NULL for the server's default */
    const char *data_folder;
    json_t *content; /* the data folder's summary */
};

struct result {
    const char *path;
    enum exit_status status;
    char *report; /* why it failed, and any warnings; the caller frees it */
    double seconds;
};

/* Sets `options->content`, and has the server check the options. Logs why that failed. */
bool play_load_content(struct play_options *options);

struct result play_file(const char *path, const struct play_options *options);

size_t results_with(const struct result *results, size_t count, enum exit_status status);
