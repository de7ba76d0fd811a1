#include "load.h"

#include <inttypes.h>
#include <time.h>

#include <bots/audit.h>
#include <bots/swarm.h>
#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/statistics.h>
#include <testbed/testbed.h>

#include "hit_ledger.h"
#include "socket_floor.h"

enum {
    STRETCH_MS = 100,
    MONSTERS_PER_STRETCH = 5000,
    CROWD_SCENE_M = 40,    /* so that everyone is in the crowd from the start */
    CROWD_HP = 1000000000, /* so that everyone stays in the fight */
    WIND_DOWN_MS = 1000,   /* longer than any wind-up */
    MAX_LATE_HIT_S = 10,   /* that a hit may wait behind a client's budget */
    PROGRESS_INTERVAL_S = 5
};

/* Beyond either, the bots did not do all that the workload asks. */
static const double SATURATED_CPU_SHARE = 0.9, SATURATED_MISSED_SHARE = 0.02;

const char *const PHASES[PHASE_COUNT] = {"commands", "world", "aoi", "save", "sync", "write"};

struct rig {
    const struct load *load;
    struct load_figures *figures;
    struct testbed testbed;
    struct swarm *swarm;
    struct audit audit;
    struct hit_ledger ledger;
    double *tick_ms; /* growable */
};

/* The meters at one moment. */
struct reading {
    uint64_t at_ns, bots_cpu_ns;
    struct swarm_tally tally;
    double ticks, overruns, cpu_s, write_thread_s, phase_s[PHASE_COUNT], phase_cpu_s[PHASE_COUNT];
    double hits_dealt, hits_taken; /* by players, as the server counts them */
    double joined_frames;
};

static bool take_reading(struct rig *rig, struct reading *reading, struct failure *failure)
{
    const Sl__Stats *stats = control_link_stats(rig->testbed.link, failure);
    if (!stats)
        return false;
    *reading = (struct reading){.at_ns = monotonic_ns(),
                                .bots_cpu_ns = process_cpu_ns(),
                                .tally = swarm_tally(rig->swarm),
                                .ticks = stats_counter(stats, "ticks_total", NULL),
                                .overruns = stats_counter(stats, "tick_overruns_total", NULL),
                                .cpu_s = stats_counter(stats, "process_cpu_seconds_total", NULL),
                                .hits_dealt = stats_counter(stats, "hits_dealt_total", "player"),
                                .hits_taken = stats_counter(stats, "hits_taken_total", "player")};
    reading->write_thread_s = stats_counter(stats, "write_thread_seconds_total", NULL);
    reading->joined_frames = stats_counter(stats, "joined_frames_total", NULL);
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        reading->phase_s[i] = stats_counter(stats, "tick_phase_seconds_total", PHASES[i]);
        reading->phase_cpu_s[i] = stats_counter(stats, "tick_phase_cpu_seconds_total", PHASES[i]);
    }
    for (size_t i = 0; i < stats->n_tick_ms; i++)
        arrput(rig->tick_ms, stats->tick_ms[i]);
    rig->figures->server_rss_mb = fmax(rig->figures->server_rss_mb,
                                       stats_counter(stats, "process_resident_bytes", NULL) / 1e6);
    return true;
}

/* ---- Setting up ---- */

static double scene_side_m(const struct load *load)
{
    if (load->size_m > 0)
        return load->size_m;
    return load->behaviour->gathers ? CROWD_SCENE_M : round(640 * sqrt(load->bots / 1000.0));
}

static void record_hit(void *ledger, uint32_t own_id, const Sl__HealthChange *hit)
{
    hit_ledger_record(ledger, own_id, hit);
}

/* Orders wait for a tick, and that queue has a limit. Also counts the monsters. */
static bool await_a_tick(struct rig *rig, double *monster_count, struct failure *failure)
{
    const Sl__Stats *stats = control_link_stats(rig->testbed.link, failure);
    double queued_at = stats ? stats_counter(stats, "ticks_total", NULL) : 0;
    while (stats && stats_counter(stats, "ticks_total", NULL) == queued_at) {
        nanosleep(&(struct timespec){.tv_nsec = 10 * NS_PER_MS}, NULL);
        stats = control_link_stats(rig->testbed.link, failure);
    }
    *monster_count = stats ? stats_counter(stats, "entities", "monster") : 0;
    return stats != NULL;
}

static bool spawn_monsters(struct rig *rig, struct vec2 size_m, struct failure *failure)
{
    struct rng rng = rng_seeded(rig->load->seed, UINT64_MAX);
    double present = 0;
    for (uint32_t count = 1; count <= rig->load->monsters; count++) {
        testbed_spawn_monster(&rig->testbed, random_point_in(&rng, size_m));
        if ((count % MONSTERS_PER_STRETCH == 0 || count == rig->load->monsters) &&
            !await_a_tick(rig, &present, failure))
            return false;
    }
    return present == rig->load->monsters ||
           failed(failure, "the server took %.0f monsters of %u", present, rig->load->monsters);
}

static void enrol_bots(struct rig *rig)
{
    Sl__Settings hardy = SL__SETTINGS__INIT;
    hardy.has_hp_case = SL__SETTINGS__HAS_HP_HP;
    hardy.has_max_hp_case = SL__SETTINGS__HAS_MAX_HP_MAX_HP;
    hardy.hp = hardy.max_hp = CROWD_HP;
    for (uint32_t i = 0; i < rig->load->bots; i++) {
        const struct client *client = swarm_client(rig->swarm, i);
        if (!client)
            continue;
        hit_ledger_add_bot(&rig->ledger, mirror_scene(client_mirror(client)).own_id);
        if (rig->load->behaviour->gathers && !rig->load->data_folder)
            testbed_set(&rig->testbed, swarm_bot_name(rig->swarm, i), &hardy);
    }
}

static bool log_in_bots(struct rig *rig, struct failure *failure)
{
    struct swarm_options options = {.server = rig->testbed.server.game,
                                    .count = rig->load->bots,
                                    .logins_per_s = DEFAULT_LOGINS_PER_S,
                                    .behaviour = rig->load->behaviour,
                                    .name_prefix = "bot",
                                    .key_secret = "",
                                    .seed = rig->load->seed,
                                    .scene_portals = rig->load->portals,
                                    .scene_count = arrlenu(rig->load->portals),
                                    .asks_for_skills = rig->load->data_folder != NULL,
                                    .max_decoders = rig->load->max_decoders,
                                    .on_own_hit = record_hit,
                                    .context = &rig->ledger};
    rig->swarm = swarm_create(&options, failure);
    bool running = rig->swarm != NULL;
    while (running && !swarm_has_ramped_up(rig->swarm))
        running = swarm_run(rig->swarm, STRETCH_MS, failure);
    if (running)
        enrol_bots(rig);
    return running;
}

static bool set_up(struct rig *rig, struct failure *failure)
{
    const struct load *load = rig->load;
    float side_m = (float)(rig->figures->size_m = scene_side_m(load));
    struct testbed_plan plan = {.size_m = {side_m, side_m},
                                .data_folder = load->data_folder,
                                .pvp = load->behaviour->gathers || load->monsters == 0,
                                .database_on_disk = true,
                                .seed = load->seed,
                                .flags = load->server_flags};
    fprintf(stderr, "%u %s bots and %u monsters ", load->bots, load->behaviour->name,
            load->monsters);
    if (load->data_folder)
        fprintf(stderr, "in %s", load->data_folder);
    else
        fprintf(stderr, "on %.0f x %.0f m", (double)side_m, (double)side_m);
    fputs(": measuring the socket floor\n", stderr);
    if (!make_room_for_sockets(load->bots, failure) ||
        !socket_floor_measure(load->bots, &rig->figures->socket_floor_ms, failure))
        return false;
    fputs("  spawning and logging in\n", stderr);
    return testbed_start(&rig->testbed, &plan, failure) &&
           (load->data_folder || spawn_monsters(rig, plan.size_m, failure)) &&
           log_in_bots(rig, failure);
}

/* ---- Measuring ---- */

static void work_out_figures(struct rig *rig, const struct reading *start,
                             const struct reading *end)
{
    struct load_figures *figures = rig->figures;
    double seconds = ns_to_s(end->at_ns - start->at_ns), ticks = end->ticks - start->ticks;
    double ms_per_tick = ticks > 0 ? 1000 / ticks : 0;
    figures->tick_hz = ticks / seconds;
    figures->overruns = (uint64_t)(end->overruns - start->overruns);
    figures->tick_ms_p50 = percentile(rig->tick_ms, arrlenu(rig->tick_ms), 50);
    figures->tick_ms_p99 = percentile(rig->tick_ms, arrlenu(rig->tick_ms), 99);
    figures->tick_ms_max = percentile(rig->tick_ms, arrlenu(rig->tick_ms), 100);
    figures->server_cpu_ms_per_tick = (end->cpu_s - start->cpu_s) * ms_per_tick;
    figures->write_thread_ms_per_tick = (end->write_thread_s - start->write_thread_s) * ms_per_tick;
    figures->joined_frames_per_tick = (end->joined_frames - start->joined_frames) / fmax(ticks, 1);
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        figures->phase_ms_per_tick[i] = (end->phase_s[i] - start->phase_s[i]) * ms_per_tick;
        figures->phase_cpu_ms_per_tick[i] =
            (end->phase_cpu_s[i] - start->phase_cpu_s[i]) * ms_per_tick;
    }

    const struct swarm_tally *from = &start->tally, *to = &end->tally;
    figures->casts = to->casts - from->casts;
    figures->payload_bytes_per_client_s =
        per_client_s(to->received_bytes - from->received_bytes, to->client_s - from->client_s);
    figures->mean_visible = swarm_mean_visible(to);
    figures->bots_cpu_share = ns_to_s(end->bots_cpu_ns - start->bots_cpu_ns) / seconds;
    figures->bots_saturated = figures->bots_cpu_share > SATURATED_CPU_SHARE ||
                              (double)(to->missed_turns - from->missed_turns) >
                                  SATURATED_MISSED_SHARE * (double)(to->turns - from->turns);
}

static bool measure(struct rig *rig, struct failure *failure)
{
    struct reading start, now;
    if (!take_reading(rig, &start, failure))
        return false;
    arrclear(rig->tick_ms);
    double elapsed_s = 0;
    for (uint32_t round = 1; round == 1 || elapsed_s < rig->load->seconds; round++) {
        uint32_t stretch_ms = (uint32_t)ceil(1000 * fmin(1, rig->load->seconds - elapsed_s));
        if (!swarm_run(rig->swarm, stretch_ms, failure) || !take_reading(rig, &now, failure) ||
            !audit_some_bots(&rig->audit, rig->swarm, rig->testbed.link, failure))
            return false;
        elapsed_s = ns_to_s(now.at_ns - start.at_ns);
        if (round % PROGRESS_INTERVAL_S == 0)
            fprintf(stderr, "  %.0f s of %g: %u bots, %.1f Hz\n", elapsed_s, rig->load->seconds,
                    now.tally.connected - now.tally.disconnects,
                    (now.ticks - start.ticks) / elapsed_s);
    }
    work_out_figures(rig, &start, &now);
    return true;
}

/* ---- Every hit ---- */

/* Monsters never rest, so the bots' counts must lie between the server's before and after. */
static bool reconcile_hits(struct rig *rig, struct failure *failure)
{
    const struct hit_ledger *ledger = &rig->ledger;
    struct reading before, after;
    swarm_rest(rig->swarm);
    if (!swarm_run(rig->swarm, WIND_DOWN_MS, failure) || !take_reading(rig, &before, failure))
        return false;
    bool has_all = false;
    while (!has_all && ns_to_s(monotonic_ns() - before.at_ns) < MAX_LATE_HIT_S) {
        if (!swarm_run(rig->swarm, STRETCH_MS, failure))
            return false;
        has_all = (double)ledger->dealt >= before.hits_dealt &&
                  (double)ledger->taken >= before.hits_taken && hit_ledger_balances(ledger);
    }
    if (!take_reading(rig, &after, failure))
        return false;
    rig->figures->got_every_hit = has_all && (double)ledger->dealt <= after.hits_dealt &&
                                  (double)ledger->taken <= after.hits_taken;
    if (!rig->figures->got_every_hit)
        log_error("the bots were told of %" PRIu64 " hits dealt and %" PRIu64
                  " taken, whose records %s, and the server counts %.0f and %.0f",
                  ledger->dealt, ledger->taken, hit_ledger_balances(ledger) ? "match" : "differ",
                  after.hits_dealt, after.hits_taken);
    return true;
}

static void count_up(const struct rig *rig)
{
    struct load_figures *figures = rig->figures;
    struct swarm_tally tally = swarm_tally(rig->swarm);
    figures->connected = tally.connected;
    figures->disconnects = tally.disconnects;
    figures->decoders = tally.decoders;
    figures->violations = tally.violations + rig->audit.faults;
    figures->audits = rig->audit.mirrors;
    figures->audits_skipped = rig->audit.excused;
    figures->hits_dealt = rig->ledger.dealt;
    figures->hits_taken = rig->ledger.taken;
}

bool load_run(const struct load *load, struct load_figures *figures, struct failure *failure)
{
    *figures = (struct load_figures){0};
    struct rig rig = {.load = load, .figures = figures};
    bool ran = set_up(&rig, failure) && measure(&rig, failure) && reconcile_hits(&rig, failure);
    if (ran)
        count_up(&rig);
    if (!testbed_stop(&rig.testbed) && ran)
        ran = failed(failure, "the server did not stop cleanly");
    swarm_destroy(rig.swarm);
    hit_ledger_free(&rig.ledger);
    arrfree(rig.tick_ms);
    return ran;
}
