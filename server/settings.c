#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include <common/cli.h>
#include <common/memory.h>
#include <common/process.h>
#include <proto/text.h>
#include <store/postgres.h>

enum {
    MAX_DEFAULT_THREADS = 8,
    MAX_CHOICES = 32,
    /* Behind a proxy. A school or a mobile network can have dozens of players on one address. */
    DEFAULT_CONNECTIONS_PER_ADDRESS = 100,
    DEFAULT_NEW_ACCOUNTS_PER_HOUR = 100,
};

/* The flags that need more work after the table has read them. */
struct raw_flags {
    const char *listen, *http, *control, *admin, *tolerances;
    const char *max_per_address, *new_accounts_per_hour;
    bool allow_spectators, no_spectators;
};

static void read_flags(struct settings *to, struct raw_flags *raw, int argc, char **argv)
{
    const struct cli_option options[] = {
        {"data", "DIR", "Tables and maps (default: the demo world)", .text = &to->data_folder},
        {"map", "FILE", "A Tiled map to run as the only scene", .text = &to->map_path},
        {"db", "FILE|URL",
         "A SQLite file, :memory: or postgresql://... (default: "
         "~/.local/share/sightline/players.db)",
         .text = &to->database_path},
        {"import", "FILE", "Copy a SQLite file into the empty PostgreSQL --db, and exit",
         .text = &to->import_path},
        {"listen", "HOST:PORT", "The game port; 0 picks a free one", .text = &raw->listen},
        {"http", "HOST:PORT", "The page, /metrics and /healthz", .text = &raw->http},
        {"aoi", "INDEX", "For every scene, whatever scenes.csv says", .text = &to->world.aoi_index},
        {"threads", "N", "That share a tick's sync and AOI (default: half the cores, up to 8)",
         .count = &to->sync.thread_count, .least = 1, .most = 64},
        {"aoi-threads", "N", "For the AOI alone (default: --threads)",
         .count = &to->world.aoi_threads, .least = 1, .most = 64},
        {"sync", "MODE", "broadcast, aoi, delta, levels, predict or batched",
         .text = &to->sync.mode},
        {"tolerances", "M,M,M", "How far off each level may be", .text = &raw->tolerances},
        {"budget", "BYTES", "For each client, a second; 0 is none",
         .count = &to->sync.budget_bytes_s, .most = 1e9},
        {"tick-hz", "N", "Ticks a second", .count = &to->world.tick_hz, .least = 1,
         .most = MAX_TICK_HZ},
        {"seed", "N", "Of the world's random numbers", .seed = &to->world.seed},
        {"max-clients", "N", "Players and spectators", .count = &to->max_clients, .least = 1,
         .most = 1e6},
        {"allow-origin", "URL,...", "Other sites whose pages may connect, or *",
         .text = &to->allowed_origins},
        {"allow-spectators", NULL, "Even beyond loopback, or behind a proxy",
         .flag = &raw->allow_spectators},
        {"no-spectators", NULL, "Even on loopback", .flag = &raw->no_spectators},
        {"behind-proxy", NULL, "Take addresses from the PROXY protocol and X-Forwarded-For",
         .flag = &to->behind_proxy},
        {"max-per-address", "N", "Connections; 0 is any number (default: 100 behind a proxy)",
         .text = &raw->max_per_address},
        {"new-accounts-per-hour", "N", "For each address, likewise",
         .text = &raw->new_accounts_per_hour},
        {"token-key", "FILE", "Logins need a JWT signed with this secret or PEM public key",
         .text = &to->token_key_path},
        {"admin", "HOST:PORT", "Open the admin port", .text = &raw->admin},
        {"admin-token", "FILE", "Holds the text that each admin request must bear",
         .text = &to->admin_token_path},
        {"nats", "URL", "Join the cluster that shares this NATS server and the PostgreSQL --db",
         .text = &to->cluster.nats_url},
        {"node", "NAME", "This node's name in the cluster", .text = &to->cluster.node_name},
        {"scenes", "NAME,...", "The scenes that this node prefers",
         .text = &to->cluster.preferred_scenes},
        {"advertise", "HOST:PORT", "Where clients reach this node's game port (default: --listen)",
         .text = &to->advertised_game_address},
        {"advertise-http", "HOST:PORT", "And its web port (default: --http)",
         .text = &to->advertised_http_address},
        {"lease", "SECONDS", "How long a node may be silent before others take over",
         .count = &to->cluster.lease_s, .least = 2, .most = 120},
        {"control", "HOST:PORT", "Open the test channel, on loopback", .text = &raw->control},
        {"lock-step", NULL, "Tick only when the test channel says so", .flag = &to->lock_step},
        {"record", "FILE", "Write a journal of this run", .text = &to->record_path,
         .is_output = true},
        {"replay", "FILE", "Run a journal again, and compare state hashes",
         .text = &to->replay_path},
        {"write-trace", "FILE", "Write the replayed run as a movement log", .text = &to->trace_path,
         .is_output = true},
        {"trace-scene", "NAME", "The scene for that log (default: the first with a player in it)",
         .text = &to->trace_scene},
        {"check", NULL, "Validate the content and exit", .flag = &to->check_only},
        {"strict", NULL, "Refuse content of which a row, cell or heading would be ignored",
         .flag = &to->is_strict},
        {"json", "FILE", "Write the figures at the end; - is standard output",
         .text = &to->json_path, .is_output = true},
    };
    const struct cli_command command = {
        .usage = "scene_server [options]",
        .summary = "Runs the scenes of an MMO, and tells each client only what it can see.",
        .options = options,
        .option_count = COUNT_OF(options),
    };
    cli_parse(&command, argc, argv);
}

static void check_choice(const char *flag, const char *text, const char *(*name_at)(size_t))
{
    const char *choices[MAX_CHOICES];
    size_t count = 0;
    while (count < MAX_CHOICES && (choices[count] = name_at(count)))
        count++;
    if (text)
        cli_parse_choice(flag, text, choices, count);
}

/* Levels that are left out take the last tolerance given. */
static void read_tolerances(const char *text, float tolerances_m[MAX_VIEW_LEVELS])
{
    double given[MAX_VIEW_LEVELS];
    size_t count = cli_parse_numbers("tolerances", text, 0.02, 100, given, MAX_VIEW_LEVELS);
    for (size_t level = 0; level < MAX_VIEW_LEVELS; level++) {
        tolerances_m[level] = (float)given[level < count ? level : count - 1];
        if (level > 0 && tolerances_m[level] < tolerances_m[level - 1])
            cli_reject("--tolerances go from the nearest level out, and must not shrink");
    }
}

static void read_addresses(struct settings *settings, const struct raw_flags *raw)
{
    settings->game_address = address_from_option("listen", raw->listen);
    settings->http_address = address_from_option("http", raw->http);

    if (!raw->admin != !settings->admin_token_path)
        cli_reject("--admin and --admin-token need one another");
    if (raw->admin)
        settings->admin_address = address_from_option("admin", raw->admin);

    settings->has_control = raw->control;
    if (raw->control) {
        settings->control_address = address_from_option("control", raw->control);
        if (!address_is_loopback(&settings->control_address))
            cli_reject("--control trusts whoever connects, so it needs a loopback address");
    } else if (settings->lock_step) {
        cli_reject("--lock-step needs --control");
    }
}

/* A browser sends SCHEME://HOST[:PORT], so anything else would silently match nobody. */
static void check_origins(const char *list)
{
    char *copy = copy_text(list ? list : ""), *rest = copy;
    for (const char *origin; (origin = strtok_r(rest, ", ", &rest));) {
        const char *scheme_end = strstr(origin, "://");
        if (strcmp(origin, "*") != 0 && (!scheme_end || strchr(scheme_end + strlen("://"), '/')))
            cli_reject(
                "--allow-origin needs the form https://example.com, with no path, not \"%s\"",
                origin);
    }
    free(copy);
}

static bool allows_spectators(const struct settings *settings, const struct raw_flags *raw)
{
    if (raw->allow_spectators && raw->no_spectators)
        cli_reject("--allow-spectators and --no-spectators exclude one another");
    bool is_local = !settings->behind_proxy && address_is_loopback(&settings->game_address) &&
                    address_is_loopback(&settings->http_address);
    return raw->allow_spectators || (is_local && !raw->no_spectators);
}

/* Its host is not looked up, since only clients need be able to. */
static void check_advertised(const char *flag, const char *text, const struct address *own)
{
    if (!text && (strstr(own->text, "0.0.0.0:") == own->text || strstr(own->text, "[::]:")))
        cli_reject("clients cannot be sent to %s: give --%s", own->text, flag);
    if (!text)
        return;
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    unsigned long port = colon ? strtoul(colon + 1, &end, 10) : 0;
    if (port < 1 || port > UINT16_MAX || *end || colon == text || strpbrk(text, " /") ||
        strlen(text) > MAX_NODE_ADDRESS_BYTES || !text_is_printable(bytes_of_text(text)))
        cli_reject("--%s needs the form HOST:PORT, not \"%s\"", flag, text);
}

static void check_cluster(struct settings *settings)
{
    struct cluster_options *cluster = &settings->cluster;
    if (!cluster->nats_url) {
        if (cluster->node_name || cluster->preferred_scenes || settings->advertised_game_address ||
            settings->advertised_http_address)
            cli_reject("--node, --scenes and --advertise need --nats");
        return;
    }
    cluster->postgres_url = settings->database_path;
    if (!cluster->postgres_url || !is_postgres_url(cluster->postgres_url))
        cli_reject("--nats needs --db postgresql://...");
    if (!cluster->node_name || !name_is_valid(bytes_of_text(cluster->node_name)))
        cli_reject("--nats needs --node, with a name of at most %d bytes", MAX_NAME_BYTES);
    if (settings->lock_step)
        cli_reject("--lock-step and --nats exclude one another");
    check_advertised("advertise", settings->advertised_game_address, &settings->game_address);
    check_advertised("advertise-http", settings->advertised_http_address, &settings->http_address);
}

static void check_task(const struct settings *settings)
{
    if (settings->check_only + !!settings->import_path + !!settings->record_path +
            !!settings->replay_path >
        1)
        cli_reject("--check, --import, --record and --replay exclude one another");
    if (settings->import_path && !settings->database_path)
        cli_reject("--import needs --db postgresql://...");
    if (settings->trace_path && !settings->replay_path)
        cli_reject("--write-trace needs --replay");
    if (settings->trace_scene && !settings->trace_path)
        cli_reject("--trace-scene needs --write-trace");
}

/* The other half of the cores is for the kernel's networking, the send thread and the store. */
static void choose_thread_counts(struct settings *settings)
{
    if (!settings->sync.thread_count) {
        uint32_t half = process_core_count() / 2;
        settings->sync.thread_count = half < 1                     ? 1
                                      : half < MAX_DEFAULT_THREADS ? half
                                                                   : MAX_DEFAULT_THREADS;
    }
    if (!settings->world.aoi_threads)
        settings->world.aoi_threads = settings->sync.thread_count;
}

/* Without a proxy there is no default, since a load test's thousands of bots share one address. */
static uint32_t read_quota(const struct settings *settings, const char *flag, const char *text,
                           uint32_t behind_proxy)
{
    double quota = settings->behind_proxy ? behind_proxy : 0;
    if (text)
        cli_parse_numbers(flag, text, 0, 1e6, &quota, 1);
    if (quota != (uint32_t)quota)
        cli_reject("--%s needs a whole number, not \"%s\"", flag, text);
    return (uint32_t)quota;
}

struct settings settings_from_arguments(int argc, char **argv)
{
    struct settings settings = {
        .max_clients = 10000,
        .cluster.lease_s = 10,
        .world = {.tick_hz = 10, .seed = 1},
        .sync = {.mode = "predict", .budget_bytes_s = 32000},
    };
    struct raw_flags raw = {
        .listen = "127.0.0.1:7777", .http = "127.0.0.1:7780", .tolerances = "0.1,0.5,2"};
    read_flags(&settings, &raw, argc, argv);

    check_choice("aoi", settings.world.aoi_index, aoi_index_name);
    check_choice("sync", settings.sync.mode, sync_mode_name);
    check_origins(settings.allowed_origins);
    read_tolerances(raw.tolerances, settings.sync.tolerances_m);
    read_addresses(&settings, &raw);
    settings.allow_spectators = allows_spectators(&settings, &raw);
    settings.address_quota = (struct address_quota){
        read_quota(&settings, "max-per-address", raw.max_per_address,
                   DEFAULT_CONNECTIONS_PER_ADDRESS),
        read_quota(&settings, "new-accounts-per-hour", raw.new_accounts_per_hour,
                   DEFAULT_NEW_ACCOUNTS_PER_HOUR),
    };
    settings.sync.tick_hz = settings.world.tick_hz;
    choose_thread_counts(&settings);
    check_task(&settings);
    check_cluster(&settings);
    return settings;
}
