#include <capacity/command.h>

#include <inttypes.h>

#include <bots/portal_map.h>
#include <bots/swarm.h>
#include <common/array.h>
#include <common/cli.h>
#include <common/figures.h>
#include <common/log.h>
#include <common/process.h>
#include <content/content.h>
#include <testbed/testbed.h>

#include "load.h"

enum {
    MAX_LOADS = 16,
    MONSTERS_PER_BOT = 4,
    MAX_SERVER_OPTIONS = 5
};

struct ladder {
    struct load loads[MAX_LOADS];
    struct load_figures figures[MAX_LOADS];
    size_t count;
    const char *server_flags[2 * MAX_SERVER_OPTIONS + 1];
    const char *json_path;
};

static size_t read_counts(const char *option_name, const char *text, double least, double most,
                          uint32_t counts[MAX_LOADS])
{
    double numbers[MAX_LOADS];
    size_t count = cli_parse_numbers(option_name, text, least, most, numbers, MAX_LOADS);
    for (size_t i = 0; i < count; i++) {
        counts[i] = (uint32_t)numbers[i];
        if (counts[i] != numbers[i])
            cli_reject("--%s needs whole numbers, not %g", option_name, numbers[i]);
    }
    return count;
}

static void plan_loads(struct ladder *ladder, struct load load, const char *bot_list,
                       const char *monster_list)
{
    uint32_t bots[MAX_LOADS], monsters[MAX_LOADS];
    ladder->count = read_counts("bots", bot_list, 1, MAX_BOTS, bots);
    size_t given =
        monster_list ? read_counts("monsters", monster_list, 0, TESTBED_MAX_MONSTERS, monsters) : 0;
    if (given > 1 && given != ladder->count)
        cli_reject("--monsters needs one value, or one for each of the %zu in --bots",
                   ladder->count);
    for (size_t i = 0; i < ladder->count; i++) {
        load.bots = bots[i];
        if (given)
            load.monsters = monsters[given == 1 ? 0 : i];
        else if (!load.data_folder)
            load.monsters = load.behaviour->gathers ? 0 : MONSTERS_PER_BOT * bots[i];
        ladder->loads[i] = load;
    }
}

/* The server judges the values, so that a bad one is bad usage before anything is measured. */
static void pass_to_server(struct ladder *ladder, const char *const values[MAX_SERVER_OPTIONS])
{
    static const char *const names[MAX_SERVER_OPTIONS] = {"--sync", "--aoi", "--aoi-threads",
                                                          "--budget", "--threads"};
    size_t count = 0;
    for (size_t i = 0; i < MAX_SERVER_OPTIONS; i++) {
        if (values[i]) {
            ladder->server_flags[count++] = names[i];
            ladder->server_flags[count++] = values[i];
        }
    }
    struct failure failure;
    struct server_launch launch = {.flags = ladder->server_flags};
    json_t *summary = count ? server_process_check(&launch, &failure) : json_null();
    if (!summary)
        cli_reject("the server does not take these options: %s", failure.text);
    json_decref(summary);
}

static void take_from_world(struct load *load)
{
    struct content *world = content_load(load->data_folder, NULL, stderr);
    if (!world)
        exit(EXIT_BAD_INPUT);
    load->size_m = world->scenes[0].ground.width_m;
    load->monsters = content_monster_count(world);
    load->portals = portal_map_create(world);
    content_free(world);
}

static void parse_ladder(struct ladder *ladder, int argc, char **argv)
{
    struct load load = {
        .seconds = 30, .max_decoders = 500, .seed = 1, .server_flags = ladder->server_flags};
    const char *bots = "1000", *monsters = NULL, *behaviour = "mixed";
    const char *for_server[MAX_SERVER_OPTIONS] = {NULL};
    const struct cli_option options[] = {
        {"bots", "N,...", "How many; each count gets a fresh server", .text = &bots},
        {"monsters", "M,...",
         "One value, or one for each count (default: 4 a bot; none in a crowd)", .text = &monsters},
        {"seconds", "S", "How long to measure, once all have logged in", .number = &load.seconds,
         .least = 1, .most = 1e6},
        {"behaviour", "B", BEHAVIOUR_NAMES, .text = &behaviour},
        {"size", "M", "Side of the scene (default: 640 for each 1000 bots by area; 40 for a crowd)",
         .number = &load.size_m, .least = 2, .most = TESTBED_MAX_SIDE_M},
        {"data", "DIR", "Your own world, in place of the open scene", .text = &load.data_folder},
        {"decoders", "N", "Later bots decode only their own entity, unless they fight",
         .count = &load.max_decoders, .least = 1, .most = MAX_BOTS},
        {"sync", "MODE", "For the server", .text = &for_server[0]},
        {"aoi", "INDEX", "For the server", .text = &for_server[1]},
        {"aoi-threads", "N", "For the server", .text = &for_server[2]},
        {"budget", "BYTES", "For the server", .text = &for_server[3]},
        {"threads", "N", "For the server", .text = &for_server[4]},
        {"seed", "N", "Of the bots and the world", .seed = &load.seed},
        {"json", "FILE", "Write the figures; - is standard output", .text = &ladder->json_path,
         .is_output = true},
    };
    cli_parse(&(struct cli_command){.usage = "client_sim capacity [options]",
                                    .summary = "Loads a server of its own in real time. Exits 1 if "
                                               "a bot is rejected or dropped,\nfinds a violation "
                                               "or misses a hit; slow ticks are only reported.",
                                    .options = options,
                                    .option_count = COUNT_OF(options)},
              argc, argv);
    load.behaviour = behaviour_from_option(behaviour);
    if (load.data_folder && (monsters || load.size_m > 0))
        cli_reject(
            "--data has scenes and monsters of its own, so it takes no --size or --monsters");
    if (load.data_folder)
        take_from_world(&load);
    plan_loads(ladder, load, bots, monsters);
    pass_to_server(ladder, for_server);
}

static void print_ticks(const struct ladder *ladder, FILE *out)
{
    fputs("\nTicks, in ms\n    bots  monsters     Hz     p50     p99  server CPU  socket floor  "
          "CPU/floor  RSS MB\n",
          out);
    for (size_t i = 0; i < ladder->count; i++) {
        const struct load_figures *got = &ladder->figures[i];
        fprintf(out, "%8u  %8u  %5.2f  %6.1f  %6.1f  %10.1f  %12.1f  %9.2f  %6.0f\n",
                ladder->loads[i].bots, ladder->loads[i].monsters, got->tick_hz, got->tick_ms_p50,
                got->tick_ms_p99, got->server_cpu_ms_per_tick, got->socket_floor_ms,
                got->server_cpu_ms_per_tick / got->socket_floor_ms, got->server_rss_mb);
    }
}

static void print_phases(const struct ladder *ladder, FILE *out)
{
    fputs("\nWhere a tick's time goes, in mean ms\n    bots", out);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(out, "  %8s", PHASES[phase]);
    fputs("  then, on the write thread  frames joined", out);
    for (size_t i = 0; i < ladder->count; i++) {
        fprintf(out, "\n%8u", ladder->loads[i].bots);
        for (size_t phase = 0; phase < PHASE_COUNT; phase++)
            fprintf(out, "  %8.2f", ladder->figures[i].phase_ms_per_tick[phase]);
        fprintf(out, "  %25.2f  %13.0f", ladder->figures[i].write_thread_ms_per_tick,
                ladder->figures[i].joined_frames_per_tick);
    }
    fputc('\n', out);
}

static void print_phase_cpu(const struct ladder *ladder, FILE *out)
{
    fputs("\nThe same in CPU time, which leaves out waiting\n    bots", out);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(out, "  %8s", PHASES[phase]);
    fputs("  the rest, mostly sockets", out);
    for (size_t i = 0; i < ladder->count; i++) {
        double rest_ms = ladder->figures[i].server_cpu_ms_per_tick;
        fprintf(out, "\n%8u", ladder->loads[i].bots);
        for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
            fprintf(out, "  %8.2f", ladder->figures[i].phase_cpu_ms_per_tick[phase]);
            rest_ms -= ladder->figures[i].phase_cpu_ms_per_tick[phase];
        }
        fprintf(out, "  %24.2f", rest_ms);
    }
    fputc('\n', out);
}

static void print_bots(const struct ladder *ladder, FILE *out)
{
    fputs("\nWhat the bots found\n    bots  connected  decode all  dropped  violations  audited  "
          "behind   casts  "
          "every hit  in view    B/s   CPU\n",
          out);
    for (size_t i = 0; i < ladder->count; i++) {
        const struct load_figures *got = &ladder->figures[i];
        fprintf(out,
                "%8u  %9u  %10u  %7u  %10" PRIu64 "  %7" PRIu64 "  %6" PRIu64 "  %6" PRIu64
                "  %9s  %7.0f  %5.0f  %3.0f%%\n",
                ladder->loads[i].bots, got->connected, got->decoders, got->disconnects,
                got->violations, got->audits, got->audits_skipped, got->casts,
                got->got_every_hit ? "yes" : "NO", got->mean_visible,
                got->payload_bytes_per_client_s, 100 * got->bots_cpu_share);
    }
    for (size_t i = 0; i < ladder->count; i++)
        if (ladder->figures[i].bots_saturated)
            fprintf(
                out,
                "At %u, the bots themselves were saturated, and gave less than the full load.\n",
                ladder->loads[i].bots);
}

static json_t *phases_to_json(const double ms[PHASE_COUNT])
{
    json_t *phases = json_object();
    for (size_t i = 0; i < PHASE_COUNT; i++)
        json_object_set_new(phases, PHASES[i], json_real(ms[i]));
    return phases;
}

static json_t *run_to_json(const struct load *load, const struct load_figures *got)
{
    const struct figure figures[] = {
        {"bots", json_integer(load->bots)},
        {"monsters", json_integer(load->monsters)},
        {"behaviour", json_string(load->behaviour->name)},
        {"size_m", json_real(got->size_m)},
        {"seconds", json_real(load->seconds)},
        {"connected", json_integer(got->connected)},
        {"decoders", json_integer(got->decoders)},
        {"disconnects", json_integer(got->disconnects)},
        {"violations", json_of_count(got->violations)},
        {"audits", json_of_count(got->audits)},
        {"audits_skipped", json_of_count(got->audits_skipped)},
        {"casts", json_of_count(got->casts)},
        {"hits_dealt", json_of_count(got->hits_dealt)},
        {"hits_taken", json_of_count(got->hits_taken)},
        {"got_every_hit", json_boolean(got->got_every_hit)},
        {"tick_hz", json_real(got->tick_hz)},
        {"tick_ms_p50", json_real(got->tick_ms_p50)},
        {"tick_ms_p99", json_real(got->tick_ms_p99)},
        {"tick_ms_max", json_real(got->tick_ms_max)},
        {"tick_overruns", json_of_count(got->overruns)},
        {"phase_ms_per_tick", phases_to_json(got->phase_ms_per_tick)},
        {"phase_cpu_ms_per_tick", phases_to_json(got->phase_cpu_ms_per_tick)},
        {"write_thread_ms_per_tick", json_real(got->write_thread_ms_per_tick)},
        {"joined_frames_per_tick", json_real(got->joined_frames_per_tick)},
        {"server_cpu_ms_per_tick", json_real(got->server_cpu_ms_per_tick)},
        {"socket_floor_ms_per_tick", json_real(got->socket_floor_ms)},
        {"server_rss_mb", json_real(got->server_rss_mb)},
        {"mean_visible", json_real(got->mean_visible)},
        {"payload_bytes_per_client_s", json_real(got->payload_bytes_per_client_s)},
        {"bots_cpu_share", json_real(got->bots_cpu_share)},
        {"bots_saturated", json_boolean(got->bots_saturated)},
    };
    return figures_add(json_object(), figures, COUNT_OF(figures));
}

/* Returns whether every load was carried without loss. */
static bool publish(const struct ladder *ladder)
{
    FILE *out = figures_table_stream(ladder->json_path);
    print_ticks(ladder, out);
    print_phases(ladder, out);
    print_phase_cpu(ladder, out);
    print_bots(ladder, out);
    bool passed = true;
    json_t *runs = json_array();
    for (size_t i = 0; i < ladder->count; i++) {
        const struct load_figures *got = &ladder->figures[i];
        json_array_append_new(runs, run_to_json(&ladder->loads[i], got));
        passed &= got->connected == ladder->loads[i].bots && !got->disconnects &&
                  !got->violations && got->got_every_hit;
    }
    return figures_write_json(ladder->json_path, json_pack("{so}", "runs", runs)) && passed;
}

static bool run_ladder(struct ladder *ladder)
{
    struct failure failure;
    size_t done = 0;
    while (done < ladder->count && load_run(&ladder->loads[done], &ladder->figures[done], &failure))
        done++;
    bool ran_all = done == ladder->count;
    if (!ran_all)
        log_error("%s", failure.text);
    ladder->count = done; /* what was measured before a failure is still worth having */
    return done && publish(ladder) && ran_all;
}

int capacity_command(int argc, char **argv)
{
    process_prefer_huge_pages();
    struct ladder ladder = {0};
    parse_ladder(&ladder, argc, argv);
    enum exit_status status = EXIT_BAD_INPUT;
    if (figures_can_write(ladder.json_path))
        status = run_ladder(&ladder) ? EXIT_OK : EXIT_RUN_FAILED;
    portal_map_free(ladder.loads[0].portals);
    return (int)status;
}
