#include "journal_trial.h"

#include <common/array.h>
#include <common/clock.h>
#include <common/hash_map.h>

#include "journal_survey.h"
#include "meters.h"
#include "other_sight.h"

struct replayed_client {
    struct sync_client *session;
    struct mirror *mirror;
    struct viewer *viewer;
};

struct trial {
    const struct study *study;
    struct outcome *outcome;
    struct journal_reader *journal;
    struct world *world;
    struct other_sight *sight; /* NULL when players keep the radii that they had */
    struct sync *sync;
    struct meters *meters;
    struct hash_map *clients; /* by player id */
    struct snapshot snapshot;
    struct arena arena;
    uint64_t server_cpu_ns; /* in the world and sync, while measuring */
    uint64_t pong_bytes;    /* which sync doesn't count, and the lab calls framing */
};

static void free_client(void *memory)
{
    struct replayed_client *client = memory;
    mirror_destroy(client->mirror);
    free(client);
}

static void disconnect(struct trial *trial, uint32_t player_id)
{
    struct replayed_client *client = hash_map_remove(&trial->clients, KEY_OF(player_id));
    if (!client)
        return;
    sync_remove_client(trial->sync, client->session);
    meters_remove_viewer(trial->meters, client->viewer);
    free_client(client);
}

/* A second login takes the player over from the first. */
static void connect_player(struct trial *trial, uint32_t player_id, uint32_t features)
{
    disconnect(trial, player_id);
    struct replayed_client client = {sync_add_player(trial->sync, player_id), mirror_create(NULL),
                                     meters_add_viewer(trial->meters)};
    client.viewer->mirror = client.mirror;
    sync_set_features(client.session, features);
    hash_map_add(&trial->clients, KEY_OF(player_id), copy_bytes(&client, sizeof client));
}

static void count_write(struct trial *trial, struct viewer *viewer, size_t bytes)
{
    trial->outcome->client_bytes += bytes;
    viewer->traffic.received_bytes += bytes;
    viewer->traffic.received_wire_bytes += client_wire_bytes(bytes);
}

static void count_pong(struct trial *trial, uint32_t player_id, uint32_t bytes)
{
    const struct replayed_client *client = hash_map_find(trial->clients, KEY_OF(player_id));
    if (!client)
        return;
    count_write(trial, client->viewer, bytes);
    trial->pong_bytes += bytes;
}

static void follow_sessions(struct trial *trial, struct bytes commands)
{
    for (const Sl__Command *command; (command = next_command(&commands, &trial->arena));) {
        if (command->body_case == SL__COMMAND__BODY_JOIN)
            connect_player(trial, command->join->player_id, command->features);
        else if (command->body_case == SL__COMMAND__BODY_LEAVE)
            disconnect(trial, command->player_id);
        else if (command->body_case == SL__COMMAND__BODY_PONG_BYTES)
            count_pong(trial, command->player_id, command->pong_bytes);
    }
}

static void deliver(struct trial *trial, struct replayed_client *client)
{
    struct bytes stream = sync_frame(trial->sync, client->session), frame;
    struct viewer *viewer = client->viewer;
    if (!stream.size)
        return;
    count_write(trial, viewer, stream.size);
    while ((viewer->decodes || !mirror_scene(client->mirror).own_id) &&
           frame_take(&stream, SIZE_MAX, &frame) == FRAME_READY) {
        mirror_apply(client->mirror, frame, &trial->arena);
        meters_take_frame(viewer, frame);
    }
}

static void take_snapshot(struct trial *trial)
{
    snapshot_start(&trial->snapshot, world_tick(trial->world));
    for (uint32_t index = 0; index < world_scene_limit(trial->world); index++) {
        struct scene_view scene = world_scene(trial->world, index);
        snapshot_add_scene(&trial->snapshot, scene.plan_index);
        for (size_t i = 0; i < scene.entities.count; i++) {
            const struct entity_state *entity = world_entity(trial->world, scene.entities.slots[i]);
            if (!world_effect(trial->world, entity->slot))
                snapshot_add(&trial->snapshot, (struct sighting){entity->id, entity->kind,
                                                                 entity->position, entity->hp > 0});
        }
    }
}

static bool play_tick(struct trial *trial, bool is_measuring, struct failure *failure)
{
    struct journal_tick recorded;
    if (journal_read(trial->journal, &recorded) != JOURNAL_TICK)
        return failed(failure, "the journal changed while it was being read");
    follow_sessions(trial, recorded.commands);
    uint64_t started_ns = process_cpu_ns();
    world_apply_commands(trial->world, recorded.commands);
    world_simulate(trial->world);
    world_update_aoi(trial->world);
    if (trial->sight)
        other_sight_update(trial->sight);
    sync_build_frames(trial->sync, false);
    trial->server_cpu_ns += is_measuring ? process_cpu_ns() - started_ns : 0;
    if (trial->study->journal->has_comparable_hashes &&
        world_hash(trial->world) != recorded.state_hash)
        return failed(failure, "the state hash differs at tick %u", world_tick(trial->world));

    for (const struct hash_map *at = trial->clients; at; at = hash_map_next(at))
        deliver(trial, hash_map_value(at));
    take_snapshot(trial);
    meters_read(trial->meters, &trial->snapshot, is_measuring);
    trial->outcome->ticks_done++;
    return true;
}

static bool play(struct trial *trial, uint32_t ticks, bool is_measuring, struct failure *failure)
{
    bool played = true;
    for (uint32_t i = 0; played && i < ticks; i++)
        played = play_tick(trial, is_measuring, failure);
    return played;
}

static json_t *read_counters(const struct trial *trial)
{
    struct counter *counters = NULL;
    sync_report(trial->sync, &counters);
    for (size_t i = 0; i < arrlenu(counters); i++) {
        if (counters[i].label && strcmp(counters[i].name, "sync_bytes_total") == 0 &&
            strcmp(counters[i].label, "framing") == 0)
            counters[i].value += (double)trial->pong_bytes;
    }
    json_t *json = counters_json(counters);
    arrfree(counters);
    return json;
}

static bool measure(struct trial *trial, struct failure *failure)
{
    const struct study *study = trial->study;
    struct outcome *outcome = trial->outcome;
    if (!play(trial, study->warm_up_ticks, false, failure))
        return false;
    json_t *before = read_counters(trial);
    bool measured = play(trial, study->ticks, true, failure) &&
                    (meters_client_s(trial->meters) > 0 ||
                     failed(failure, "no client was present in the measured ticks"));
    json_t *after = read_counters(trial);
    if (measured)
        outcome->server_bytes = (uint64_t)meters_split_bytes(trial->meters, before, after);
    json_decref(before);
    json_decref(after);
    outcome->server_cpu_ms_per_tick = ns_to_ms(trial->server_cpu_ns) / study->ticks;
    return measured && (outcome->client_bytes == outcome->server_bytes ||
                        failed(failure, "the clients read %.0f bytes, but sync counts %.0f",
                               (double)outcome->client_bytes, (double)outcome->server_bytes));
}

static bool measure_with_sync(struct trial *trial, const struct run *run, const struct mode *mode,
                              struct failure *failure)
{
    const struct study *study = trial->study;
    struct sync_options options = {mode->name, study->tick_hz,
                                   .budget_bytes_s = study->budget_bytes_s};
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        options.tolerances_m[level] = (float)study->tolerances_m[level];
    if (run->view_source != VIEW_OF_WORLD) {
        trial->sight = other_sight_create(trial->world, run->view);
        options.sight = other_sight_for_sync(trial->sight);
    }
    trial->sync = sync_create(trial->world, &options);
    trial->meters = meters_create(study, run, mode, trial->outcome);

    bool measured = measure(trial, failure);

    meters_finish(trial->meters);
    for (const struct hash_map *at = trial->clients; at; at = hash_map_next(at))
        sync_remove_client(trial->sync, ((struct replayed_client *)hash_map_value(at))->session);
    hash_map_clear(&trial->clients, free_client);
    sync_destroy(trial->sync);
    other_sight_destroy(trial->sight);
    snapshot_free(&trial->snapshot);
    arena_free(&trial->arena);
    return measured;
}

bool journal_trial_run(const struct study *study, const struct run *run, const struct mode *mode,
                       struct outcome *outcome, struct failure *failure)
{
    struct journal_header header;
    struct trial trial = {study, outcome,
                          .journal = journal_open(study->journal_path, &header, failure)};
    trial.arena.max_bytes = CLIENT_MAX_UNPACKED_BYTES;
    if (!trial.journal)
        return false;
    trial.world = world_create(&study->journal->world_options, failure);
    bool measured = trial.world && measure_with_sync(&trial, run, mode, failure);
    if (trial.world)
        world_destroy(trial.world);
    journal_close(trial.journal);
    return measured;
}
