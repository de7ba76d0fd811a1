/* The server's command line. */
#pragma once

#include <cluster/options.h>
#include <common/address.h>
#include <session/options.h>
#include <store/journal.h>
#include <world/world.h>

/* Text is NULL where its flag was not given, and lasts as long as the process. */
struct settings {
    const char *data_folder, *map_path, *database_path;
    const char *record_path, *replay_path, *trace_path, *trace_scene, *import_path, *json_path;
    const char *allowed_origins, *token_key_path;
    const char *admin_token_path; /* given if and only if the admin port is */
    struct address game_address, http_address, control_address, admin_address;
    bool has_control, lock_step, check_only, is_strict, allow_spectators, behind_proxy;
    struct cluster_options cluster; /* its `nats_url` is NULL on a lone server */
    const char *advertised_game_address, *advertised_http_address;
    uint32_t max_clients;
    struct address_quota address_quota;
    struct world_options world; /* without the content */
    struct sync_options sync;
};

/* Exits by itself after --help, and on bad usage. */
struct settings settings_from_arguments(int argc, char **argv);
