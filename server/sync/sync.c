/* The public calls: sync itself, and clients coming and going. */
#include <sync/sync.h>

#include <assert.h>

#include "admission.h"
#include "build.h"

static const struct aoi_world *world_aoi(void *world, uint32_t scene_index)
{
    return world_scene(world, scene_index).aoi;
}

static aoi_handle world_handle(void *world, uint32_t slot)
{
    return world_entity(world, slot)->aoi_handle;
}

static struct view_radii world_view(void *world, uint32_t slot)
{
    return world_entity(world, slot)->view;
}

struct sync *sync_create(const struct world *world, const struct sync_options *options)
{
    struct sync *sync = allocate_zeroed(1, sizeof *sync);
    const struct content *content = world_content(world);
    sync->world = world;
    sync->config = config_from_options(options);
    sync->sight = options->sight
                      ? *options->sight
                      : (struct sync_sight){(void *)world, world_aoi, world_handle, world_view};
    sync->entities = entities_make(world, &sync->config);
    for (uint32_t features = 0; features < FEATURE_SETS; features++)
        sync->player_welcomes[features] = welcome_encode(content, &sync->config, false, features);
    sync->spectator_welcome = welcome_encode(content, &sync->config, true, 0);

    uint32_t thread_count = options->thread_count ? options->thread_count : 1;
    sync->pool = thread_pool_create(thread_count);
    for (uint32_t thread = 0; thread < thread_count; thread++)
        arrput(sync->workers, worker_create(sync, thread));
    return sync;
}

void sync_destroy(struct sync *sync)
{
    if (!sync)
        return;
    thread_pool_destroy(sync->pool);
    for (size_t i = 0; i < arrlenu(sync->workers); i++)
        worker_destroy(sync->workers[i]);
    arrfree(sync->workers);
    for (size_t count = arrlenu(sync->clients); count > 0; count--)
        sync_remove_client(sync, sync->clients[count - 1]);
    arrfree(sync->clients);
    for (uint32_t features = 0; features < FEATURE_SETS; features++)
        arrfree(sync->player_welcomes[features]);
    arrfree(sync->spectator_welcome);
    arrfree(sync->scene_sizes);
    entities_free(&sync->entities);
    aoi_events_free(&sync->events);
    message_router_free(&sync->router);
    full_states_free(&sync->full_states);
    free(sync);
}

static struct sync_client *add_client(struct sync *sync, uint32_t player_id)
{
    const struct sync_config *config = &sync->config;
    bool spectator = player_id == 0;
    struct sync_client *client = allocate_zeroed(1, sizeof *client);
    *client = (struct sync_client){
        .place = (uint32_t)arrlenu(sync->clients),
        .player_id = player_id,
        .owed_fields = OWN_WELCOME,
        .scene_index = NO_SCENE,
        .plan_index = NO_SCENE,
        .replicas.gets_baselines = !movement_is_full(config_movement(config, spectator)),
        .replicas.gets_all_names = spectator,
        .budget = budget_make(config_budget_bytes_s(config, spectator), config->tick_hz),
        .digest_tick = world_tick(sync->world),
        .combat_summary = SL__COMBAT_SUMMARY__INIT,
    };
    arrput(sync->clients, client);
    return client;
}

struct sync_client *sync_add_player(struct sync *sync, uint32_t player_id)
{
    assert(player_id != 0 && !hash_map_find(sync->players, KEY_OF(player_id)));
    struct sync_client *client = add_client(sync, player_id);
    hash_map_add(&sync->players, KEY_OF(player_id), client);
    return client;
}

struct sync_client *sync_add_spectator(struct sync *sync)
{
    sync->spectator_count++;
    return add_client(sync, 0);
}

void sync_remove_client(struct sync *sync, struct sync_client *client)
{
    if (is_spectator(client))
        sync->spectator_count--;
    else
        hash_map_remove(&sync->players, KEY_OF(client->player_id));
    arrlast(sync->clients)->place = client->place;
    arrdelswap(sync->clients, client->place);

    replica_set_clear(&client->replicas);
    budget_free(&client->budget);
    message_queue_free(&client->queue);
    arrfree(client->addressed);
    arrfree(client->focus_slots);
    arrfree(client->view_field);
    arrfree(client->skills_field);
    free(client);
}

void sync_set_features(struct sync_client *client, uint32_t features)
{
    assert(client->owed_fields == OWN_WELCOME);
    client->features = is_spectator(client) ? 0 : features & KNOWN_FEATURES;
}

bool sync_watch(struct sync *sync, struct sync_client *spectator, uint32_t plan_index,
                uint32_t focus_id)
{
    assert(is_spectator(spectator));
    if (plan_index >= world_content(sync->world)->scene_count)
        return false;
    spectator->watched_plan_index = plan_index;
    spectator->focus_id = focus_id;
    return true;
}

void sync_set_blocked(struct sync_client *client, bool blocked)
{
    client->blocked = blocked;
}

void sync_refuse(struct sync *sync, struct sync_client *client, const Sl__Refusal *refusal)
{
    admission_queue_refusal(sync, client, refusal);
}

void sync_build_frames(struct sync *sync, bool overloaded)
{
    build_frames(sync, overloaded);
}

struct bytes sync_frame(const struct sync *sync, const struct sync_client *client)
{
    if (client->frame_bytes == 0)
        return (struct bytes){0};
    const uint8_t *frames = sync->workers[client->frame_thread]->frames;
    return (struct bytes){frames + client->frame_offset, client->frame_bytes};
}

bool sync_has_overflowed(const struct sync_client *client)
{
    return client->has_overflowed;
}

uint32_t sync_thread_count(const struct sync *sync)
{
    return (uint32_t)arrlenu(sync->workers);
}

uint64_t sync_helper_cpu_ns(const struct sync *sync)
{
    return thread_pool_cpu_ns(sync->pool);
}
