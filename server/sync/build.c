#include "build.h"

#include "admission.h"
#include "frame.h"
#include "viewpoint.h"

enum {
    /* Past this much in one tick, as only full states can reach, other clients wait for the next.
     */
    MAX_BUILD_BYTES = 512 << 20,

    CLIENTS_IN_TASK = 64,
    REORDER_INTERVAL_TICKS = 32,
    STRIP_WIDTH_M = 64,
};

struct worker *worker_create(const struct sync *sync, uint32_t thread)
{
    struct worker *worker = allocate_zeroed(1, sizeof *worker);
    worker->sync = sync;
    worker->thread = thread;
    worker->messages.router = &sync->router;
    worker->messages.diff = &worker->diff;
    record_writer_init(&worker->records, &sync->entities, &worker->diff);
    return worker;
}

void worker_destroy(struct worker *worker)
{
    client_diff_free(&worker->diff);
    message_picker_free(&worker->messages);
    record_writer_free(&worker->records);
    arrfree(worker->frames);
    arrfree(worker->own_fields);
    arrfree(worker->level_changes);
    arrfree(worker->neighbours);
    arrfree(worker->numbers);
    free(worker);
}

/* ---- First, what all clients share ---- */

struct placed_client {
    uint64_t position; /* the scene, then a strip across it, then along the strip */
    struct sync_client *client;
};

static uint64_t position_key(const struct sync *sync, const struct sync_client *client)
{
    const struct entity_state *entity =
        client->own_serial ? world_entity(sync->world, client->own_slot) : NULL;
    if (!entity)
        return 0;
    uint64_t strip = (uint64_t)entity->position.y / STRIP_WIDTH_M;
    return (uint64_t)entity->scene_index << 32 | strip << 16 | (uint64_t)entity->position.x;
}

static int compare_positions(const void *a, const void *b)
{
    uint64_t first = ((const struct placed_client *)a)->position;
    uint64_t second = ((const struct placed_client *)b)->position;
    return (first > second) - (first < second);
}

/* Neighbours are told of the same entities, so each finds in the cache what the last one used. */
static void sort_clients_by_position(struct sync *sync)
{
    size_t count = arrlenu(sync->clients);
    struct placed_client *placed = allocate_zeroed(count, sizeof *placed);
    for (size_t i = 0; i < count; i++)
        placed[i] = (struct placed_client){position_key(sync, sync->clients[i]), sync->clients[i]};
    qsort(placed, count, sizeof *placed, compare_positions);
    for (size_t i = 0; i < count; i++) {
        sync->clients[i] = placed[i].client;
        sync->clients[i]->place = (uint32_t)i;
    }
    free(placed);
}

static void prepare_clients(struct sync *sync)
{
    arrsetlen(sync->scene_sizes, world_scene_limit(sync->world));
    for (size_t i = 0; i < arrlenu(sync->scene_sizes); i++)
        sync->scene_sizes[i] = world_scene(sync->world, i).entities.count;
    message_router_encode(&sync->router, sync->world);
    admission_address_messages(sync);
    if (world_tick(sync->world) % REORDER_INTERVAL_TICKS == 0)
        sort_clients_by_position(sync);
}

enum shared_task {
    TASK_CLIENTS,
    TASK_AOI_EVENTS,
    TASK_FIRST_ENTITIES,
};

/* No two of these write to the same thing. */
static void run_shared_task(void *context, size_t task, uint32_t thread)
{
    struct sync *sync = context;
    if (task == TASK_CLIENTS)
        prepare_clients(sync);
    else if (task == TASK_AOI_EVENTS)
        aoi_events_sort(&sync->events, sync->world, &sync->sight);
    else
        entities_update_batch(&sync->entities, task - TASK_FIRST_ENTITIES,
                              &sync->workers[thread]->batches);
}

/* Decided beforehand, so that it doesn't depend on which thread is quicker. */
static void put_off_surplus_clients(struct sync *sync)
{
    size_t count = arrlenu(sync->clients), first_place = sync->first_place, bytes = 0;
    bool sends_scene = sync->config.mode->movement == SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE;
    for (size_t i = 0; i < count; i++) {
        struct sync_client *client = sync->clients[(first_place + i) % count];
        client->is_put_off = bytes >= MAX_BUILD_BYTES;
        if (client->is_put_off || client->blocked || is_spectator(client))
            continue;
        sync->first_place = client->place + 1;
        const struct entity_state *own = world_find_player(sync->world, client->player_id);
        size_t state_count = own ? sync->scene_sizes[own->scene_index] : 0;
        if (!sends_scene && client->own_serial)
            state_count = client->replicas.seen_count;
        bytes += state_count * MAX_FULL_STATE_BYTES;
    }
}

/* ---- Then each client's frame ---- */

static void begin_worker_tick(struct worker *worker)
{
    worker->tick = worker->sync->entities.tick;
    dirty_filter_begin_tick(&worker->diff.filter, &worker->sync->entities);
    message_picker_begin_tick(&worker->messages);
    record_writer_begin_tick(&worker->records);
}

/* In steps, since each part of a client says where the next is. */
static void prefetch_clients(struct worker *worker, struct sync_client *const *next, size_t count)
{
    const struct sync *sync = worker->sync;
    if (count > 3)
        prefetch_span(next[3], offsetof(struct sync_client, plan_index));
    if (count > 2 && next[2]->own_serial) {
        __builtin_prefetch(next[2]->budget.recent_bytes + next[2]->budget.oldest);
        __builtin_prefetch(&sync->events.starts[next[2]->own_slot]);
    }
    if (count > 1 && next[1]->own_serial) {
        prefetch_bytes(aoi_events_of(&sync->events, next[1]->own_slot).items,
                       (size_t)2 * CACHE_LINE_BYTES);
        viewpoint_prefetch(sync, next[1]);
        if (next[1]->addressed_bytes)
            __builtin_prefetch(next[1]->addressed);
    }
    if (count > 0 && next[0]->own_serial)
        replica_set_prefetch(&next[0]->replicas, aoi_events_of(&sync->events, next[0]->own_slot),
                             &sync->entities, &worker->diff);
}

static void run_client_task(void *context, size_t task, uint32_t thread)
{
    const struct sync *sync = context;
    struct worker *worker = sync->workers[thread];
    if (worker->tick != sync->entities.tick)
        begin_worker_tick(worker);
    size_t end = smaller((task + 1) * CLIENTS_IN_TASK, arrlenu(sync->clients));
    for (size_t place = task * CLIENTS_IN_TASK; place < end; place++) {
        prefetch_clients(worker, &sync->clients[place + 1], end - place - 1);
        frame_serve_client(worker, sync->clients[place]);
    }
}

void build_frames(struct sync *sync, bool overloaded)
{
    bool sends_full_states = movement_is_full(sync->config.mode->movement);
    bool tracking = !sends_full_states || sync->spectator_count > 0;
    size_t batch_count = entities_begin_tick(&sync->entities, tracking, overloaded);
    thread_pool_run(sync->pool, TASK_FIRST_ENTITIES + batch_count, run_shared_task, sync);
    message_router_mark_subjects(&sync->router, &sync->entities);
    if (sends_full_states) {
        full_states_encode(&sync->full_states, &sync->entities);
        put_off_surplus_clients(sync);
    }

    for (size_t i = 0; i < arrlenu(sync->workers); i++)
        ARRAY_RECYCLE(sync->workers[i]->frames);
    size_t task_count = (arrlenu(sync->clients) + CLIENTS_IN_TASK - 1) / CLIENTS_IN_TASK;
    thread_pool_run(sync->pool, task_count, run_client_task, sync);
}
