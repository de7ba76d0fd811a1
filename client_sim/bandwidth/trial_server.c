#include "trial_server.h"

#include <common/array.h>
#include <proto/point.h>

bool trial_server_open(struct trial_server *server, const struct study *study,
                       const struct run *run, const struct mode *mode, struct outcome *outcome,
                       struct failure *failure)
{
    *server = (struct trial_server){study, run, meters_create(study, run, mode, outcome),
                                    .buffers = client_buffers_create()};
    char tick_hz[16], budget[16], tolerances[96];
    snprintf(tick_hz, sizeof tick_hz, "%u", study->tick_hz);
    snprintf(budget, sizeof budget, "%u", study->budget_bytes_s);
    snprintf(tolerances, sizeof tolerances, "%.9g,%.9g,%.9g", study->tolerances_m[0],
             study->tolerances_m[1], study->tolerances_m[2]);
    const char *const flags[] = {"--lock-step", "--sync", mode->name,     "--tick-hz", tick_hz,
                                 "--budget",    budget,   "--tolerances", tolerances,  NULL};
    struct testbed_plan plan = {.size_m = run->size_m,
                                .data_folder = study->data_folder,
                                .map_path = study->map_path,
                                .pvp = true,
                                .seed = study->seed,
                                .flags = flags};
    if (!testbed_start(&server->testbed, &plan, failure))
        return false;
    server->driver = lock_step_create(server->testbed.link);
    return true;
}

static void free_player(struct lab_client *player)
{
    client_destroy(player->client);
    free(player->name);
    free(player);
}

bool trial_server_close(struct trial_server *server)
{
    meters_finish(server->meters);
    /* The side that closes first holds its port for a minute, and the server has only one. */
    bool stopped = testbed_stop(&server->testbed);
    lock_step_destroy(server->driver);
    for (size_t i = 0; i < arrlenu(server->players); i++)
        free_player(server->players[i]);
    arrfree(server->players);
    client_buffers_destroy(server->buffers);
    snapshot_free(&server->snapshot);
    return stopped;
}

/* One login at a time, so that the server numbers the players in the same order every time. */
struct lab_client *trial_server_join(struct trial_server *server, const char *name,
                                     struct failure *failure)
{
    struct client *client =
        client_connect(&server->testbed.server.game, server->buffers, NULL, failure);
    if (!client)
        return NULL;
    struct lab_client *player = allocate_zeroed(1, sizeof *player);
    *player =
        (struct lab_client){client, copy_text(name), .viewer = meters_add_viewer(server->meters)};
    player->viewer->mirror = client_mirror(client);
    client_tap(client, meters_take_frame, player->viewer);
    arrput(server->players, player);

    if (server->run->behaviour)
        client_want_features(client,
                             behaviour_features(server->run->behaviour, player->viewer->number,
                                                server->study->data_folder != NULL));
    client_log_in(client, name, "");
    lock_step_add(server->driver, client);
    return lock_step_await(server->driver, client, failure) ? player : NULL;
}

bool trial_server_leave(struct trial_server *server, struct lab_client *player,
                        struct failure *failure)
{
    bool removed = lock_step_remove(server->driver, player->client, failure);
    server->departed_bytes += client_traffic(player->client).received_bytes;
    meters_remove_viewer(server->meters, player->viewer);
    size_t place = 0;
    while (server->players[place] != player)
        place++;
    arrdel(server->players, place);
    free_player(player);
    return removed;
}

void trial_server_set_view(struct trial_server *server, const struct lab_client *player,
                           struct view_radii view)
{
    Sl__Settings__View radii = SL__SETTINGS__VIEW__INIT;
    radii.radii_m = view.radii_m;
    radii.n_radii_m = view.level_count;
    radii.margin_m = view.margin_m;
    Sl__Settings settings = SL__SETTINGS__INIT;
    settings.view = &radii;
    testbed_set(&server->testbed, player->name, &settings);
}

static uint32_t plan_named(const struct study *study, const char *name)
{
    const struct scene_plan *plan = study->world ? content_find_scene(study->world, name) : NULL;
    return plan ? (uint32_t)(plan - study->world->scenes) : 0;
}

/* The truth lists one scene after another. */
static void copy_truth(struct trial_server *server)
{
    snapshot_start(&server->snapshot, server->truth->tick);
    const Sl__Truth__Entity *before = NULL;
    for (uint32_t i = 0; i < server->truth->n_entities; i++) {
        const Sl__Truth__Entity *entity = server->truth->entities[i];
        if (!before || entity->instance != before->instance ||
            strcmp(entity->scene, before->scene) != 0)
            snapshot_add_scene(&server->snapshot, plan_named(server->study, entity->scene));
        snapshot_add(&server->snapshot,
                     (struct sighting){entity->id, entity->kind, vec2_of_point(entity->position),
                                       entity->hp > 0});
        before = entity;
    }
}

static bool check_players(struct trial_server *server, struct failure *failure)
{
    for (size_t i = 0; i < arrlenu(server->players); i++) {
        const struct lab_client *player = server->players[i];
        if (client_state(player->client) != CLIENT_OPEN)
            return failed(failure, "%s was disconnected: %s", player->name,
                          client_end_cause(player->client));
        player->viewer->traffic = client_traffic(player->client);
        if (!player->viewer->decodes && lab_client_id(player))
            client_stop_decoding(player->client);
    }
    return true;
}

bool trial_server_tick(struct trial_server *server, struct failure *failure)
{
    const Sl__Stepped *stepped = lock_step_tick(server->driver, failure);
    if (!stepped || !check_players(server, failure))
        return false;
    if (stepped->n_order_errors)
        return failed(failure, "the server refused an order: %s", stepped->order_errors[0]);
    server->truth =
        control_link_truth(server->testbed.link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, failure);
    if (server->truth)
        copy_truth(server);
    return server->truth != NULL;
}

const Sl__Truth__Entity *trial_server_ask_interests(struct trial_server *server,
                                                    const struct lab_client *player,
                                                    struct failure *failure)
{
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.subjects = (char **)&player->name;
    query.n_subjects = 1;
    query.with_interests = true;
    const Sl__Truth *truth = control_link_truth(server->testbed.link, &query, failure);
    if (truth && truth->n_entities == 1)
        return truth->entities[0];
    if (truth)
        failed(failure, "%s is not in the world", player->name);
    return NULL;
}
