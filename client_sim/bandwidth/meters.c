#include "meters.h"

#include <xxhash.h>

#include <common/array.h>
#include <common/log.h>
#include <common/statistics.h>

#include "accuracy.h"
#include "delayed_mirrors.h"

/* Each client that is sampled for a simulated network costs one more mirror. */
enum {
    CLIENTS_ON_OWN_NETWORK = 200,
    CLIENTS_ON_CHARTED_NETWORK = 25
};

struct meters {
    const struct study *study;
    const struct run *run;
    struct outcome *outcome;
    struct viewer **viewers; /* growable, in the order in which they came */
    uint32_t viewers_added, decoders, max_decoders;
    struct accuracy accuracy;
    struct delayed_mirrors *delayed[MAX_NETWORKS];
    size_t delayed_count;

    /* Of the measured ticks. */
    uint32_t ticks;
    uint64_t client_ticks;
    struct client_traffic traffic;
    double *client_rates;        /* growable: payload a second, of each client that has gone */
    struct heat_map **heat_maps; /* growable, by plan; NULL for one that nobody was in */
};

struct meters *meters_create(const struct study *study, const struct run *run,
                             const struct mode *mode, struct outcome *outcome)
{
    struct meters *meters = allocate_zeroed(1, sizeof *meters);
    *meters =
        (struct meters){study, run, outcome, .max_decoders = run_max_decoders(study, run, mode),
                        .accuracy = {study, mode, .outcome = outcome}};
    /* The report charts delay only for the cheapest mode of a main run. */
    bool is_charted = run->series == SERIES_MAIN && mode == study->modes[study->mode_count - 1];
    meters->delayed_count = is_charted ? study->network_count : study->has_own_network;
    for (size_t i = 0; i < meters->delayed_count; i++)
        meters->delayed[i] = delayed_mirrors_create(
            study->networks[i], study->tick_hz, study->seed,
            i < study->has_own_network ? CLIENTS_ON_OWN_NETWORK : CLIENTS_ON_CHARTED_NETWORK);
    return meters;
}

struct viewer *meters_add_viewer(struct meters *meters)
{
    struct viewer *viewer = allocate_zeroed(1, sizeof *viewer);
    viewer->meters = meters;
    viewer->number = meters->viewers_added++;
    viewer->decodes = meters->decoders < meters->max_decoders;
    meters->decoders += viewer->decodes;
    if (meters->decoders > meters->outcome->decoding_clients)
        meters->outcome->decoding_clients = meters->decoders;
    for (size_t i = 0; viewer->decodes && i < meters->delayed_count; i++)
        delayed_mirrors_add(meters->delayed[i], viewer->number);
    arrput(meters->viewers, viewer);
    return viewer;
}

/* One that stayed for under a second has no rate to speak of, unless the run was that short. */
static void retire(struct meters *meters, struct viewer *viewer)
{
    uint32_t tick_hz = meters->study->tick_hz;
    if (viewer->measured_ticks >= tick_hz || viewer->measured_ticks == meters->study->ticks)
        arrput(meters->client_rates,
               (double)viewer->measured_bytes * tick_hz / (double)viewer->measured_ticks);
    uint64_t violations = mirror_violation_count(viewer->mirror);
    if (violations && !meters->outcome->violations)
        log_error("a client found a violation: %s", mirror_first_violation(viewer->mirror));
    meters->outcome->violations += violations;
    arrfree(viewer->lapses);
    arrfree(viewer->unlearnt_ids);
    free(viewer);
}

void meters_remove_viewer(struct meters *meters, struct viewer *viewer)
{
    size_t place = 0;
    while (meters->viewers[place] != viewer)
        place++;
    arrdel(meters->viewers, place);
    meters->decoders -= viewer->decodes;
    for (size_t i = 0; i < meters->delayed_count; i++)
        delayed_mirrors_remove(meters->delayed[i], viewer->number);
    retire(meters, viewer);
}

void meters_take_frame(void *viewer, struct bytes frame)
{
    const struct viewer *reader = viewer;
    for (size_t i = 0; i < reader->meters->delayed_count; i++)
        delayed_mirrors_send(reader->meters->delayed[i], reader->number, frame);
}

static size_t heat_cell(float at_m, struct vec2 size_m)
{
    float cell = at_m / fmaxf(size_m.x, size_m.y) * HEAT_MAP_SIDE;
    return (size_t)fminf(fmaxf(cell, 0), HEAT_MAP_SIDE - 1);
}

static void add_heat(struct meters *meters, const struct snapshot *truth, uint32_t own_id,
                     uint64_t bytes)
{
    const struct snapshot_scene *scene = snapshot_scene_of(truth, own_id);
    if (!scene)
        return;
    while (arrlenu(meters->heat_maps) <= scene->plan_index)
        arrput(meters->heat_maps, NULL);
    struct heat_map **map = &meters->heat_maps[scene->plan_index];
    if (!*map)
        *map = copy_bytes(&(struct heat_map){.plan_index = scene->plan_index}, sizeof **map);
    struct vec2 size_m = run_scene_size_m(meters->study, meters->run, scene->plan_index);
    struct vec2 at = snapshot_find(truth, scene, own_id)->position;
    double bytes_s = (double)bytes * meters->study->tick_hz / meters->study->ticks;
    (*map)->bytes_s += bytes_s;
    (*map)->cells[heat_cell(at.y, size_m)][heat_cell(at.x, size_m)] += (float)bytes_s;
}

static void count_traffic(struct meters *meters, struct viewer *viewer,
                          const struct snapshot *truth)
{
    const struct client_traffic *now = &viewer->traffic, *before = &viewer->counted;
    uint64_t received = now->received_bytes - before->received_bytes;
    meters->traffic.received_bytes += received;
    meters->traffic.received_wire_bytes += now->received_wire_bytes - before->received_wire_bytes;
    meters->traffic.sent_bytes += now->sent_bytes - before->sent_bytes;
    meters->traffic.sent_wire_bytes += now->sent_wire_bytes - before->sent_wire_bytes;
    meters->client_ticks++;
    viewer->measured_bytes += received;
    viewer->measured_ticks++;
    add_heat(meters, truth, mirror_scene(viewer->mirror).own_id, received);
}

void meters_read(struct meters *meters, const struct snapshot *truth, bool is_measuring)
{
    for (size_t i = 0; i < arrlenu(meters->viewers); i++) {
        if (is_measuring)
            count_traffic(meters, meters->viewers[i], truth);
        meters->viewers[i]->counted = meters->viewers[i]->traffic;
    }
    for (size_t i = 0; is_measuring && i < arrlenu(truth->entities); i++)
        meters->outcome->movement_hash = XXH3_64bits_withSeed(
            &truth->entities[i].position, sizeof(struct vec2), meters->outcome->movement_hash);
    meters->ticks += is_measuring;
    accuracy_read(&meters->accuracy, meters->viewers, truth, is_measuring);
    for (size_t i = 0; i < meters->delayed_count; i++)
        delayed_mirrors_step(meters->delayed[i], truth, is_measuring);
}

double meters_client_s(const struct meters *meters)
{
    return (double)meters->client_ticks / meters->study->tick_hz;
}

static double growth(const json_t *before, const json_t *after, const char *name, const char *label)
{
    return json_number_value(json_object_get(json_object_get(after, name), label)) -
           json_number_value(json_object_get(json_object_get(before, name), label));
}

static int compare_costs(const void *left, const void *right)
{
    const struct named_cost *a = left, *b = right;
    int order = (a->bytes_per_client_s < b->bytes_per_client_s) -
                (a->bytes_per_client_s > b->bytes_per_client_s);
    return order ? order : strcmp(a->name, b->name);
}

static void rank_costs(struct named_costs *ranked, const json_t *before, const json_t *after,
                       const char *counter, double client_s)
{
    struct named_cost *costs = NULL;
    const char *label;
    json_t *unused;
    json_object_foreach(json_object_get(after, counter), label, unused)
    {
        struct named_cost cost = {.bytes_per_client_s =
                                      growth(before, after, counter, label) / client_s};
        snprintf(cost.name, sizeof cost.name, "%s", label);
        if (cost.bytes_per_client_s > 0)
            arrput(costs, cost);
    }
    if (costs)
        qsort(costs, arrlenu(costs), sizeof *costs, compare_costs);
    for (; ranked->count < MAX_NAMED_COSTS && ranked->count < arrlenu(costs); ranked->count++)
        ranked->items[ranked->count] = costs[ranked->count];
    arrfree(costs);
}

double meters_split_bytes(struct meters *meters, const json_t *before, const json_t *after)
{
    struct outcome *outcome = meters->outcome;
    double client_s = meters_client_s(meters), total = 0;
    for (size_t i = 0; i < BYTE_KIND_COUNT; i++) {
        outcome->bytes_by_kind[i] =
            growth(before, after, "sync_bytes_total", BYTE_KINDS[i]) / client_s;
        total += growth(NULL, after, "sync_bytes_total", BYTE_KINDS[i]);
    }
    rank_costs(&outcome->properties, before, after, "sync_property_bytes_total", client_s);
    rank_costs(&outcome->calls, before, after, "sync_call_bytes_total", client_s);
    return total;
}

static void keep_dearest_heat_maps(struct meters *meters)
{
    struct heat_map *kept = meters->outcome->heat_maps;
    for (size_t plan = 0; plan < arrlenu(meters->heat_maps); plan++) {
        struct heat_map *map = meters->heat_maps[plan];
        for (size_t i = 0; map && i < MAX_HEAT_MAPS; i++) {
            if (map->bytes_s > kept[i].bytes_s) {
                struct heat_map cheaper = kept[i];
                kept[i] = *map;
                *map = cheaper;
            }
        }
        free(map);
    }
    arrfree(meters->heat_maps);
}

static void work_out_rates(struct meters *meters)
{
    struct outcome *outcome = meters->outcome;
    double client_s = meters_client_s(meters);
    outcome->down.payload = (double)meters->traffic.received_bytes / client_s;
    outcome->down.wire = (double)meters->traffic.received_wire_bytes / client_s;
    outcome->up.payload = (double)meters->traffic.sent_bytes / client_s;
    outcome->up.wire = (double)meters->traffic.sent_wire_bytes / client_s;
    outcome->mean_clients = (double)meters->client_ticks / meters->ticks;
    size_t count = arrlenu(meters->client_rates);
    outcome->median_payload = percentile(meters->client_rates, count, 50);
    outcome->p99_payload = percentile(meters->client_rates, count, 99);
    outcome->worst_payload = percentile(meters->client_rates, count, 100);
}

void meters_finish(struct meters *meters)
{
    for (size_t i = 0; i < arrlenu(meters->viewers); i++)
        retire(meters, meters->viewers[i]);
    if (meters->client_ticks)
        work_out_rates(meters);
    keep_dearest_heat_maps(meters);
    accuracy_finish(&meters->accuracy);
    for (size_t i = 0; i < meters->delayed_count; i++)
        meters->outcome->delayed[i] = delayed_mirrors_finish(meters->delayed[i]);
    arrfree(meters->viewers);
    arrfree(meters->client_rates);
    free(meters);
}
