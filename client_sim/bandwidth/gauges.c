#include "gauges.h"

#include <common/array.h>
#include <common/log.h>

enum {
    AUDITS_PER_TICK = 4
};

static void watch_budget(struct gauges *gauges, struct player *player)
{
    const struct venue *venue = gauges->venue;
    uint64_t *second_ago = &player->received_by_tick[venue->tick % venue->study->tick_hz];
    uint64_t received = client_traffic(player->client).received_bytes;
    if (received - *second_ago > gauges->outcome->peak_bytes_in_1_s)
        gauges->outcome->peak_bytes_in_1_s = received - *second_ago;
    *second_ago = received;
}

/* One who has moved out of the outer radius may rightly never be mentioned. */
static bool is_still_unlearnt(const struct venue *venue, const struct player *player, uint32_t id)
{
    const struct sighting *self = venue_find_player(venue, player), *other = venue_find(venue, id);
    const struct mirror *mirror = client_mirror(player->client);
    const Sl__View *view = mirror_view(mirror);
    if (!self || !other || mirror_find(mirror, id, venue->tick, &(struct mirrored_entity){0}))
        return false;
    return !view || !view->n_radii_m ||
           vec2_distance(self->position, other->position) <=
               view->radii_m[view->n_radii_m - 1] + view->margin_m;
}

/* Returns whether it has learnt of everyone. */
static bool watch_learning(const struct venue *venue, struct player *player)
{
    for (size_t i = arrlenu(player->unlearnt_ids); i-- > 0;)
        if (!is_still_unlearnt(venue, player, player->unlearnt_ids[i]))
            arrdelswap(player->unlearnt_ids, i);
    return arrlenu(player->unlearnt_ids) == 0;
}

static void watch_pressure(struct gauges *gauges)
{
    const struct venue *venue = gauges->venue;
    bool all_have_learnt = true;
    for (size_t i = 0; i < arrlenu(venue->players); i++) {
        watch_budget(gauges, venue->players[i]);
        all_have_learnt &= watch_learning(venue, venue->players[i]);
    }
    if (!gauges->outcome->learnt_everyone)
        gauges->outcome->learning_s =
            (double)(venue->tick - gauges->first_tick) / venue->study->tick_hz;
    gauges->outcome->learnt_everyone = all_have_learnt;
}

bool gauges_start(struct gauges *gauges, struct failure *failure)
{
    struct venue *venue = gauges->venue;
    gauges->first_tick = venue->tick;
    for (size_t i = 0; i < arrlenu(venue->players); i++) {
        struct player *player = venue->players[i];
        /* Spreading out on a map takes several ticks, whose bytes belong to no one second. */
        for (uint32_t tick = 0; venue->tick > 1 && tick < venue->study->tick_hz; tick++)
            player->received_by_tick[tick] = client_traffic(player->client).received_bytes;
        if (!player->decodes || !venue->study->budget_bytes_s)
            continue;
        const Sl__Truth__Entity *owner = venue_ask_interests(venue, player, failure);
        if (!owner)
            return false;
        for (size_t seen = 0; seen < owner->n_interests; seen++)
            arrput(player->unlearnt_ids, owner->interests[seen]->id);
    }
    watch_pressure(gauges);
    return true;
}

/* Spreads the player's lapses out by id. Those of the player before are told apart by a new mark.
 */
static void recall_lapses(struct gauges *gauges, struct player *player)
{
    gauges->mark++;
    while (arrlenu(gauges->lapse_of_id) < arrlenu(gauges->venue->place_of_id))
        arrput(gauges->lapse_of_id, (struct lapse_mark){0});
    for (size_t i = 0; i < arrlenu(player->lapses); i++)
        gauges->lapse_of_id[player->lapses[i].id] =
            (struct lapse_mark){gauges->mark, player->lapses[i].since_tick};
    arrclear(player->lapses);
}

static void note_lapse(struct gauges *gauges, struct player *player, uint32_t id)
{
    uint32_t tick = gauges->venue->tick;
    struct lapse_mark earlier = gauges->lapse_of_id[id];
    struct lapse lapse = {id, earlier.mark == gauges->mark ? earlier.since_tick : tick};
    arrput(player->lapses, lapse);
    if (tick - lapse.since_tick >= gauges->longest_lapse_ticks)
        gauges->longest_lapse_ticks = tick - lapse.since_tick + 1;
}

static void add_error(struct level_error *error, double error_m)
{
    error->sample_count++;
    error->sum_m += error_m;
    error->max_m = error_m > error->max_m ? error_m : error->max_m;
}

static void compare_with_truth(struct gauges *gauges, struct player *player, bool is_measuring)
{
    const struct mirror *mirror = client_mirror(player->client);
    size_t count = mirror_entity_count(mirror);
    if (is_measuring && count) {
        gauges->mirror_ticks++;
        gauges->visible_sum += count - 1;
    }
    recall_lapses(gauges, player);
    for (size_t i = 0; i < count; i++) {
        struct mirrored_entity shown = mirror_entity_at(mirror, i, gauges->venue->tick);
        const struct sighting *truth = venue_find(gauges->venue, shown.id);
        if (!truth)
            continue;
        float error_m = vec2_distance(shown.position, truth->position);
        if (is_measuring)
            add_error(&gauges->outcome->errors[shown.level - 1], error_m);
        if (error_m > mirror_tolerance_m(mirror, shown.level) + audit_slack_m(truth->position))
            note_lapse(gauges, player, shown.id);
    }
}

/* Errors are measured for whoever a mirror holds; this checks that it holds the right ones. */
static bool audit_next_players(struct gauges *gauges, struct failure *failure)
{
    struct venue *venue = gauges->venue;
    size_t count = arrlenu(venue->players), audited = 0;
    for (size_t i = 0; i < count && audited < AUDITS_PER_TICK; i++) {
        const struct player *player = venue->players[gauges->audit.next_bot++ % count];
        if (!player->decodes)
            continue;
        const Sl__Truth__Entity *owner = venue_ask_interests(venue, player, failure);
        if (!owner)
            return false;
        audit_mirror(&gauges->audit, client_mirror(player->client), owner, venue->tick);
        audited++;
    }
    return true;
}

bool gauges_read(struct gauges *gauges, bool is_measuring, struct failure *failure)
{
    const struct venue *venue = gauges->venue;
    watch_pressure(gauges);
    for (size_t i = 0; i < arrlenu(venue->players); i++)
        if (venue->players[i]->decodes && (is_measuring || venue->study->budget_bytes_s))
            compare_with_truth(gauges, venue->players[i], is_measuring);
    if (!is_measuring)
        return true;
    gauges->client_ticks += arrlenu(venue->players);
    return audit_next_players(gauges, failure);
}

void gauges_finish(struct gauges *gauges)
{
    const struct study *study = gauges->venue->study;
    struct outcome *outcome = gauges->outcome;
    outcome->mean_clients = (double)gauges->client_ticks / study->ticks;
    if (gauges->mirror_ticks)
        outcome->mean_visible = (double)gauges->visible_sum / (double)gauges->mirror_ticks;
    outcome->longest_lapse_s = (double)gauges->longest_lapse_ticks / study->tick_hz;
    outcome->decoding_clients = gauges->venue->decoding_count;
    outcome->audits = gauges->audit.mirrors;
    outcome->violations = gauges->audit.faults + venue_violations(gauges->venue);
    if (gauges->longest_lapse_ticks && !study->budget_bytes_s) {
        log_error("an entity was outside its tolerance, with no budget to excuse it");
        outcome->violations++;
    }
    arrfree(gauges->lapse_of_id);
}
