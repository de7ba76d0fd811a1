/* The server's command line. */
#pragma once

#include <common/address.h>
#include <store/journal.h>
#include <sync/sync.h>
#include <world/world.h>

/* Text is NULL where its flag was not given, and lasts as long as the process. */
struct settings {
    const char *data_folder, *map_path, *database_path;
    const char *record_path, *replay_path, *trace_path, *trace_scene, *import_path, *json_path;
    const char *allowed_origins;
    struct address game_address, http_address, control_address;
    bool has_control, lock_step, check_only, is_strict, allow_spectators;
    uint32_t max_clients;
    struct world_options world; /* without the content */
    struct sync_options sync;
};

/* Exits by itself after --help, and on bad usage. */
struct settings settings_from_arguments(int argc, char **argv);
