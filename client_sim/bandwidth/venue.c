#include "venue.h"

#include <bots/swarm.h>
#include <common/array.h>
#include <common/log.h>
#include <proto/point.h>

/* When every client is sent the whole scene, decoding it in all of them takes minutes. */
enum {
    MAX_DECODED_STATES_PER_TICK = 50000,
    MIN_DECODING_CLIENTS = 10
};

static uint32_t max_decoding_count(const struct study *study, const struct run *run,
                                   const struct mode *mode)
{
    if (study->decodes_all || !mode->sends_full_state ||
        !(mode->sends_whole_scene || run->view.is_whole_scene))
        return UINT32_MAX;
    uint32_t affordable = MAX_DECODED_STATES_PER_TICK / (run->bots + run->monsters);
    return affordable > MIN_DECODING_CLIENTS ? affordable : MIN_DECODING_CLIENTS;
}

bool venue_open(struct venue *venue, const struct study *study, const struct run *run,
                const struct mode *mode, struct failure *failure)
{
    *venue = (struct venue){.study = study,
                            .run = run,
                            .buffers = client_buffers_create(),
                            .max_decoding_count = max_decoding_count(study, run, mode)};
    char tick_hz[16], budget[16], tolerances[96];
    snprintf(tick_hz, sizeof tick_hz, "%u", study->tick_hz);
    snprintf(budget, sizeof budget, "%u", study->budget_bytes_s);
    snprintf(tolerances, sizeof tolerances, "%.9g,%.9g,%.9g", study->tolerances_m[0],
             study->tolerances_m[1], study->tolerances_m[2]);
    const char *const flags[] = {"--lock-step", "--sync", mode->name,     "--tick-hz", tick_hz,
                                 "--budget",    budget,   "--tolerances", tolerances,  NULL};
    struct testbed_plan plan = {.size_m = run->size_m,
                                .map_path = study->map_path,
                                .pvp = true,
                                .seed = study->seed,
                                .flags = flags};
    if (!testbed_start(&venue->testbed, &plan, failure))
        return false;
    venue->driver = lock_step_create(venue->testbed.link);
    return true;
}

static void free_player(struct player *player)
{
    client_destroy(player->client);
    free(player->name);
    arrfree(player->lapses);
    arrfree(player->unlearnt_ids);
    free(player);
}

bool venue_close(struct venue *venue)
{
    /* The side that closes first holds its port for a minute, and the server has only one. */
    bool stopped = testbed_stop(&venue->testbed);
    lock_step_destroy(venue->driver);
    for (size_t i = 0; i < arrlenu(venue->players); i++)
        free_player(venue->players[i]);
    arrfree(venue->players);
    client_buffers_destroy(venue->buffers);
    arrfree(venue->entities);
    arrfree(venue->place_of_id);
    return stopped;
}

/* One login at a time, so that the server numbers the players in the same order every time. */
struct player *venue_join(struct venue *venue, const char *name, struct failure *failure)
{
    struct client *client =
        client_connect(&venue->testbed.server.game, venue->buffers, NULL, failure);
    if (!client)
        return NULL;
    struct player *player = allocate_zeroed(1, sizeof *player);
    player->client = client;
    player->name = copy_text(name);
    player->decodes = venue->decoding_count < venue->max_decoding_count;
    venue->decoding_count += player->decodes;
    arrput(venue->players, player);

    client_log_in(client, name, "");
    lock_step_add(venue->driver, client);
    return lock_step_await(venue->driver, client, failure) ? player : NULL;
}

static void add_traffic(struct client_traffic *sum, const struct player *player)
{
    struct client_traffic traffic = client_traffic(player->client);
    sum->sent_bytes += traffic.sent_bytes;
    sum->sent_wire_bytes += traffic.sent_wire_bytes;
    sum->received_bytes += traffic.received_bytes;
    sum->received_wire_bytes += traffic.received_wire_bytes;
}

/* Logs the first violation of the first player to have one. */
static void add_violations(uint64_t *sum, const struct player *player)
{
    const struct mirror *mirror = client_mirror(player->client);
    if (*sum == 0 && mirror_violation_count(mirror))
        log_error("%s found a violation: %s", player->name, mirror_first_violation(mirror));
    *sum += mirror_violation_count(mirror);
}

bool venue_leave(struct venue *venue, struct player *player, struct failure *failure)
{
    bool removed = lock_step_remove(venue->driver, player->client, failure);
    add_traffic(&venue->departed_traffic, player);
    add_violations(&venue->departed_violations, player);
    venue->decoding_count -= player->decodes;
    size_t place = 0;
    while (venue->players[place] != player)
        place++;
    arrdel(venue->players, place);
    free_player(player);
    return removed;
}

void venue_set_view(struct venue *venue, const struct player *player, struct view view)
{
    Sl__Settings__View radii = SL__SETTINGS__VIEW__INIT;
    radii.radii_m = view.radii_m;
    radii.n_radii_m = view.level_count;
    radii.margin_m = view.margin_m;
    Sl__Settings settings = SL__SETTINGS__INIT;
    settings.view = &radii;
    testbed_set(&venue->testbed, player->name, &settings);
}

static void copy_truth(struct venue *venue)
{
    venue->tick = venue->truth->tick;
    arrclear(venue->entities);
    for (uint32_t i = 0; i < venue->truth->n_entities; i++) {
        const Sl__Truth__Entity *entity = venue->truth->entities[i];
        struct sighting sighting = {entity->id, entity->kind, vec2_of_point(entity->position),
                                    entity->hp > 0};
        arrput(venue->entities, sighting);
        while (arrlenu(venue->place_of_id) <= entity->id)
            arrput(venue->place_of_id, 0);
        venue->place_of_id[entity->id] = i;
    }
}

static bool check_players(struct venue *venue, struct failure *failure)
{
    for (size_t i = 0; i < arrlenu(venue->players); i++) {
        const struct player *player = venue->players[i];
        if (client_state(player->client) != CLIENT_OPEN)
            return failed(failure, "%s was disconnected: %s", player->name,
                          client_end_cause(player->client));
        if (!player->decodes && mirror_scene(client_mirror(player->client)).own_id)
            client_stop_decoding(player->client);
    }
    return true;
}

bool venue_tick(struct venue *venue, struct failure *failure)
{
    const Sl__Stepped *stepped = lock_step_tick(venue->driver, failure);
    if (!stepped || !check_players(venue, failure))
        return false;
    if (stepped->n_order_errors)
        return failed(failure, "the server refused an order: %s", stepped->order_errors[0]);
    venue->truth =
        control_link_truth(venue->testbed.link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, failure);
    if (venue->truth)
        copy_truth(venue);
    return venue->truth != NULL;
}

const struct sighting *venue_find(const struct venue *venue, uint32_t id)
{
    size_t place = id < arrlenu(venue->place_of_id) ? venue->place_of_id[id] : SIZE_MAX;
    bool is_here = place < arrlenu(venue->entities) && venue->entities[place].id == id;
    return is_here ? &venue->entities[place] : NULL;
}

const struct sighting *venue_find_player(const struct venue *venue, const struct player *player)
{
    return venue_find(venue, mirror_scene(client_mirror(player->client)).own_id);
}

const Sl__Truth__Entity *venue_ask_interests(struct venue *venue, const struct player *player,
                                             struct failure *failure)
{
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.subjects = (char **)&player->name;
    query.n_subjects = 1;
    query.with_interests = true;
    const Sl__Truth *truth = control_link_truth(venue->testbed.link, &query, failure);
    if (truth && truth->n_entities == 1)
        return truth->entities[0];
    if (truth)
        failed(failure, "%s is not in the world", player->name);
    return NULL;
}

struct client_traffic venue_traffic(const struct venue *venue)
{
    struct client_traffic sum = venue->departed_traffic;
    for (size_t i = 0; i < arrlenu(venue->players); i++)
        add_traffic(&sum, venue->players[i]);
    return sum;
}

uint64_t venue_violations(const struct venue *venue)
{
    uint64_t sum = venue->departed_violations;
    for (size_t i = 0; i < arrlenu(venue->players); i++)
        add_violations(&sum, venue->players[i]);
    return sum;
}
