/* The files of one load, which a journal carries so that it replays without the data folder. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct content_file {
    const char *name; /* such as "maps/cave.tmx"; one outside the folder has its whole path */
    const uint8_t *bytes;
    size_t size;
};

struct content_bundle {
    /* As the first load was given them. They only tell names apart, and are never opened. */
    const char *data_folder, *map_path;
    const struct content_file *files;
    size_t file_count;
};
