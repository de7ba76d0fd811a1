/* Clients coming and going, and the stages of a build. */
#include <assert.h>

#include "state.h"

enum {
    /* Past this much in one tick, as `broadcast` can reach, the other clients wait for the next. */
    MAX_BUILD_BYTES = 512 << 20,

    REORDER_INTERVAL_TICKS = 32,
    STRIP_WIDTH_M = 64,
};

struct sync *sync_create(const struct world *world, const struct sync_options *options)
{
    struct sync *sync = allocate_zeroed(1, sizeof *sync);
    sync->world = world;
    sync->rules = rules_from_options(options);
    sync->subjects = (struct subjects){.world = world, .rules = &sync->rules};
    sync->welcome_fields[false] = encode_welcome_field(sync, false);
    sync->welcome_fields[true] = encode_welcome_field(sync, true);
    return sync;
}

void sync_destroy(struct sync *sync)
{
    if (!sync)
        return;
    for (size_t count = arrlenu(sync->clients); count > 0; count--)
        sync_remove_client(sync, sync->clients[count - 1]);
    arrfree(sync->welcome_fields[false]);
    arrfree(sync->welcome_fields[true]);
    arrfree(sync->clients);
    hmfree(sync->players);
    arrfree(sync->events);
    arrfree(sync->first_events);
    arrfree(sync->sightings);
    subjects_free(&sync->subjects);
    post_free(&sync->post);
    full_states_free(&sync->full_states);
    arrfree(sync->frames);
    review_free(&sync->review);
    draft_free(&sync->draft);
    arrfree(sync->neighbours);
    free(sync);
}

static struct sync_client *add_client(struct sync *sync, uint32_t player_id)
{
    bool spectator = player_id == 0;
    struct sync_client *client = allocate_zeroed(1, sizeof *client);
    *client = (struct sync_client){
        .place = arrlenu(sync->clients),
        .player_id = player_id,
        .scene_index = NO_SCENE,
        .roster.gets_baselines = !movement_is_full(rules_movement(&sync->rules, spectator)),
        .roster.gets_all_names = spectator,
        .budget = budget_make(rules_budget_bytes_s(&sync->rules, spectator), sync->rules.tick_hz),
        .owes_welcome = true,
        .digest_tick = world_tick(sync->world),
    };
    arrput(sync->clients, client);
    return client;
}

struct sync_client *sync_add_player(struct sync *sync, uint32_t player_id)
{
    assert(player_id != 0 && hmgeti(sync->players, player_id) < 0);
    struct sync_client *client = add_client(sync, player_id);
    hmput(sync->players, player_id, client);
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
        (void)hmdel(sync->players, client->player_id);
    arrlast(sync->clients)->place = client->place;
    arrdelswap(sync->clients, client->place);

    arrfree(client->focus_slots);
    roster_clear(&client->roster);
    mailbox_free(&client->mailbox);
    budget_free(&client->budget);
    arrfree(client->scene_field);
    arrfree(client->view_field);
    free(client);
}

bool sync_watch(struct sync *sync, struct sync_client *spectator, uint32_t scene_index,
                uint32_t focus_id)
{
    assert(is_spectator(spectator));
    if (scene_index >= world_content(sync->world)->scene_count)
        return false;
    spectator->watched_scene_index = scene_index;
    spectator->focus_id = focus_id;
    return true;
}

void sync_set_blocked(struct sync_client *client, bool blocked)
{
    client->blocked = blocked;
}

static void address_messages(struct sync *sync)
{
    for (uint32_t place = 0; place < sync->post.count; place++) {
        const struct world_message *message = &sync->post.log[place];
        for (size_t i = 0; i < message->addressee_count; i++) {
            struct sync_client *client = hmget(sync->players, message->addressee_ids[i]);
            if (client)
                arrput(client->mailbox.addressed, place);
        }
    }
}

static uint64_t whereabouts_of(const struct sync *sync, const struct sync_client *client)
{
    const struct entity_state *entity =
        client->own_serial ? world_entity(sync->world, client->own_slot) : NULL;
    if (!entity)
        return 0;
    uint64_t strip = (uint64_t)entity->position.y / STRIP_WIDTH_M;
    return (uint64_t)entity->scene_index << 32 | strip << 16 | (uint64_t)entity->position.x;
}

static int compare_whereabouts(const void *a, const void *b)
{
    uint64_t first = (*(struct sync_client *const *)a)->whereabouts;
    uint64_t second = (*(struct sync_client *const *)b)->whereabouts;
    return (first > second) - (first < second);
}

/* Neighbours are told of the same entities, so each finds in the cache what the last one used. */
static void order_clients_by_whereabouts(struct sync *sync)
{
    size_t count = arrlenu(sync->clients);
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        sync->clients[i]->whereabouts = whereabouts_of(sync, sync->clients[i]);
    qsort(sync->clients, count, sizeof *sync->clients, compare_whereabouts);
    for (size_t i = 0; i < count; i++)
        sync->clients[i]->place = i;
}

static void prefetch_bytes(const void *memory, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + offset);
}

/* In two steps, since one client's own fields say where the rest of it is. */
static void prefetch_clients(const struct sync *sync, const struct sync_client *next,
                             const struct sync_client *after_next)
{
    prefetch_bytes(after_next, sizeof *after_next);
    if (!next->own_serial)
        return;
    prefetch_bytes(next->roster.keys, next->roster.count * sizeof(uint32_t));
    __builtin_prefetch(next->budget.recent_bytes);
    __builtin_prefetch(&sync->subjects.all[next->own_slot]);
    __builtin_prefetch(world_entity(sync->world, next->own_slot));
}

static void serve_clients(struct sync *sync)
{
    arrclear(sync->frames);
    size_t count = arrlenu(sync->clients), first_place = sync->first_place;
    for (size_t i = 0; i < count; i++) {
        struct sync_client *client = sync->clients[(first_place + i) % count];
        prefetch_clients(sync, sync->clients[(first_place + i + 1) % count],
                         sync->clients[(first_place + i + 2) % count]);
        gather_sightings(sync, client);
        bool has_room = arrlenu(sync->frames) < MAX_BUILD_BYTES;
        serve_client(sync, client, has_room && !client->blocked);
        if (has_room)
            sync->first_place = client->place + 1;
    }
}

void sync_build_frames(struct sync *sync, bool overloaded)
{
    bool sends_full_states = movement_is_full(sync->rules.policy->movement);
    subjects_update(&sync->subjects, !sends_full_states || sync->spectator_count > 0, overloaded);
    if (sends_full_states)
        full_states_encode(&sync->full_states, sync->world);
    post_open(&sync->post, &sync->subjects);
    address_messages(sync);
    route_aoi_events(sync);
    if (world_tick(sync->world) % REORDER_INTERVAL_TICKS == 0)
        order_clients_by_whereabouts(sync);
    serve_clients(sync);
}

struct bytes sync_frame(const struct sync *sync, const struct sync_client *client)
{
    if (client->frame_bytes == 0)
        return (struct bytes){0};
    return (struct bytes){sync->frames + client->frame_offset, client->frame_bytes};
}

bool sync_has_overflowed(const struct sync_client *client)
{
    return arrlenu(client->mailbox.queue) > SYNC_MAX_QUEUE_BYTES;
}
