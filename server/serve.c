#include "serve.h"

#include <signal.h>

#include <admin/admin.h>
#include <common/array.h>
#include <common/clock.h>
#include <common/figures.h>
#include <common/paths.h>
#include <common/process.h>
#include <control/control.h>
#include <net/listener.h>
#include <web/web.h>

#include "database_path.h"
#include "tick.h"
#include "tick_timer.h"

static const int stop_signals[] = {SIGHUP, SIGINT, SIGTERM};

/* A part is NULL until it has been opened. */
struct server {
    const struct settings *settings;
    struct event_base *events;
    struct event *signal_events[COUNT_OF(stop_signals)];
    struct token_key *token_key;
    char *admin_token, *demo_folder;
    struct stages stages;
    struct tick_timer tick_timer;
    struct evconnlistener *listener;
    struct web *web;
    struct admin *admin;
    struct control *control;
    bool has_lost_lease;
};

/* ---- What the parts call ---- */

static void run_tick(void *context, bool overloaded)
{
    struct server *server = context;
    enum node_status status =
        server->stages.cluster ? cluster_status(server->stages.cluster) : NODE_SERVING;
    if (status != NODE_SERVING) {
        server->has_lost_lease = status == NODE_LOST_LEASE;
        event_base_loopbreak(server->events);
        return;
    }
    uint64_t started_ns = monotonic_ns();
    tick(&server->stages, overloaded);
    if (server->control)
        control_record_tick(server->control, ns_to_ms(monotonic_ns() - started_ns));
}

static void run_lock_step_tick(void *context)
{
    struct server *server = context;
    store_wait(server->stages.store);
    run_tick(server, false);
}

static void report(void *context, struct counter **counters)
{
    const struct server *server = context;
    stages_report(&server->stages, counters);
    tick_timer_report(&server->tick_timer, counters);
    listeners_report(counters);
    process_report(counters);
}

static bool is_healthy(void *context, struct failure *failure)
{
    const struct server *server = context;
    return store_is_healthy(server->stages.store, failure) &&
           (!server->stages.cluster || cluster_is_healthy(server->stages.cluster, failure));
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t socket,
                      struct sockaddr *peer, int peer_size, void *sessions)
{
    (void)listener;
    (void)peer;
    (void)peer_size;
    sessions_accept_socket(sessions, socket);
}

static void on_stop_signal(evutil_socket_t number, short what, void *events)
{
    (void)number;
    (void)what;
    event_base_loopbreak(events);
}

/* ---- Opening ---- */

static bool is_under_nohup(void)
{
    struct sigaction inherited;
    return sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
}

static void *allocate(size_t bytes)
{
    return reallocate(NULL, bytes);
}

static bool open_event_loop(struct server *server, struct failure *failure)
{
    /* So that libevent, like the rest, never gets NULL for memory. */
    event_set_mem_functions(allocate, reallocate, free);

    /* Without these, each tick would be late by the length of the last. */
    struct event_config *config = event_config_new();
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME);
    server->events = event_base_new_with_config(config);
    event_config_free(config);
    if (!server->events)
        return failed(failure, "cannot start the event loop");

    /* A closed socket or a full disk is an error to handle, not the end. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        server->signal_events[i] =
            evsignal_new(server->events, stop_signals[i], on_stop_signal, server->events);
        if (stop_signals[i] != SIGHUP || !is_under_nohup())
            evsignal_add(server->signal_events[i], NULL);
    }
    return true;
}

static bool read_secrets(struct server *server, struct failure *failure)
{
    const char *key_path = server->settings->token_key_path;
    const char *token_path = server->settings->admin_token_path;
    return (!key_path || (server->token_key = token_key_read(key_path, failure))) &&
           (!token_path || (server->admin_token = admin_read_token(token_path, failure)));
}

static struct store *open_store(struct server *server, struct failure *failure)
{
    const struct settings *settings = server->settings;
    if (settings->cluster.nats_url) {
        struct cluster *cluster =
            cluster_open(&settings->cluster, settings->world.content, failure);
        server->stages.cluster = cluster;
        return cluster
                   ? store_open_as_node(settings->database_path, cluster_node_id(cluster), failure)
                   : NULL;
    }
    char *path = settings->database_path ? copy_text(settings->database_path)
                                         : prepare_default_database_path(failure);
    struct store *store = path ? store_open(path, failure) : NULL;
    free(path);
    return store;
}

static bool open_stages(struct server *server, struct failure *failure)
{
    const struct settings *settings = server->settings;
    struct stages *stages = &server->stages;
    stages->world = world_create(&settings->world, failure);
    if (!stages->world)
        return false;
    stages->store = open_store(server, failure);
    if (!stages->store)
        return false;
    stages->sync = sync_create(stages->world, &settings->sync);
    stages->sessions = sessions_create(&(struct sessions_options){
        .events = server->events,
        .store = stages->store,
        .sync = stages->sync,
        .content = settings->world.content,
        .token_key = server->token_key,
        .commands = &stages->commands,
        .clock_ns = settings->lock_step ? NULL : monotonic_ns,
        .cluster =
            stages->cluster ? cluster_session_hooks(stages->cluster) : (struct session_hooks){0},
        .tick_hz = settings->world.tick_hz,
        .max_clients = settings->max_clients,
        .address_quota = settings->address_quota,
        .allow_spectators = settings->allow_spectators,
        .behind_proxy = settings->behind_proxy,
        .write_thread = !settings->lock_step,
    });
    return true;
}

static bool open_game_port(struct server *server, struct failure *failure)
{
    server->listener = listener_open(server->events, &server->settings->game_address, on_accept,
                                     server->stages.sessions, failure);
    return server->listener;
}

static bool open_web_port(struct server *server, struct failure *failure)
{
    const struct web_options options = {
        .events = server->events,
        .address = server->settings->http_address,
        .sessions = server->stages.sessions,
        .content = server->settings->world.content,
        .cluster = server->stages.cluster,
        .allowed_origins = server->settings->allowed_origins,
        .behind_proxy = server->settings->behind_proxy,
        .context = server,
        .report = report,
        .is_healthy = is_healthy,
    };
    return (server->web = web_open(&options, failure));
}

static bool open_admin_port(struct server *server, struct failure *failure)
{
    const struct settings *settings = server->settings;
    server->demo_folder = shipped_folder_path("data");
    const struct admin_options options = {
        .events = server->events,
        .address = settings->admin_address,
        .token = server->admin_token,
        .data_folder = settings->data_folder ? settings->data_folder : server->demo_folder,
        .sessions = server->stages.sessions,
        .store = server->stages.store,
        .cluster = server->stages.cluster,
        .world = server->stages.world,
        .commands = &server->stages.commands,
    };
    return !server->admin_token || (server->admin = admin_open(&options, failure));
}

static bool open_control_port(struct server *server, struct failure *failure)
{
    const struct control_options options = {
        .events = server->events,
        .address = server->settings->control_address,
        .game_listener = server->listener,
        .sessions = server->stages.sessions,
        .world = server->stages.world,
        .commands = &server->stages.commands,
        .context = server,
        .step = server->settings->lock_step ? run_lock_step_tick : NULL,
        .report = report,
    };
    return !server->settings->has_control || (server->control = control_open(&options, failure));
}

static bool join_cluster(struct server *server, struct failure *failure)
{
    const char *game = server->settings->advertised_game_address;
    const char *web = server->settings->advertised_http_address;
    struct stages *stages = &server->stages;
    struct cluster_parts parts = {.world = stages->world,
                                  .store = stages->store,
                                  .sessions = stages->sessions,
                                  .commands = &stages->commands};
    snprintf(parts.address.game, sizeof parts.address.game, "%s",
             game ? game : listener_address(server->listener).text);
    snprintf(parts.address.web, sizeof parts.address.web, "%s",
             web ? web : web_address(server->web).text);
    return !stages->cluster || cluster_join(stages->cluster, &parts, failure);
}

static bool open_journal(struct server *server, struct failure *failure)
{
    const char *path = server->settings->record_path;
    const struct world_options *world = &server->settings->world;
    const struct sync_options *sync = &server->settings->sync;
    struct journal_header header = {.tick_hz = world->tick_hz,
                                    .seed = world->seed,
                                    .content_fingerprint = world->content->fingerprint,
                                    .rules_version = WORLD_RULES_VERSION,
                                    .content = content_bundle(world->content),
                                    .sync.budget_bytes_s = sync->budget_bytes_s};
    snprintf(header.sync.mode, sizeof header.sync.mode, "%s", sync->mode);
    memcpy(header.sync.tolerances_m, sync->tolerances_m, sizeof header.sync.tolerances_m);
    return !path || (server->stages.journal = journal_create(path, &header, failure));
}

/* The journal is last, so that a server that cannot start overwrites no recording. */
static const struct {
    bool (*open)(struct server *, struct failure *);
    enum exit_status on_failure;
} parts[] = {
    {open_event_loop, EXIT_RUN_FAILED},   {read_secrets, EXIT_BAD_INPUT},
    {open_stages, EXIT_BAD_INPUT},        {open_game_port, EXIT_RUN_FAILED},
    {open_web_port, EXIT_RUN_FAILED},     {open_admin_port, EXIT_RUN_FAILED},
    {open_control_port, EXIT_RUN_FAILED}, {join_cluster, EXIT_BAD_INPUT},
    {open_journal, EXIT_BAD_INPUT},
};

static enum exit_status open_parts(struct server *server)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct failure failure;
        if (!parts[i].open(server, &failure)) {
            log_error("%s", failure.text);
            return parts[i].on_failure;
        }
    }
    return EXIT_OK;
}

/* ---- Running and closing ---- */

static void announce(const struct server *server, const char *what, struct address address)
{
    FILE *stream = figures_table_stream(server->settings->json_path);
    fprintf(stream, "%s on %s\n", what, address.text);
    fflush(stream);
}

static bool run_until_stopped(struct server *server)
{
    announce(server, "listening", listener_address(server->listener));
    announce(server, "http", web_address(server->web));
    if (server->admin)
        announce(server, "admin", admin_address(server->admin));
    if (server->control)
        announce(server, "control", control_address(server->control));
    log_show_time();

    if (!server->settings->lock_step)
        tick_timer_start(&server->tick_timer, server->events);
    event_base_dispatch(server->events);
    tick_timer_stop(&server->tick_timer);

    /* Everyone leaves, and one more tick saves them. */
    sessions_end_all(server->stages.sessions);
    tick(&server->stages, false);

    struct counter *counters = NULL;
    report(server, &counters);
    json_t *figures = json_pack("{so}", "counters", counters_json(counters));
    arrfree(counters);
    return figures_write_json(server->settings->json_path, figures) && !server->has_lost_lease;
}

/* Their handlers go with the event loop, and one that came after that would kill a server that had
 * saved everything. Its supervisor would report a failure. */
static void block_stop_signals(void)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&blocked, stop_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
}

/* False when something that should be on disk is not. */
static bool close_parts(struct server *server)
{
    block_stop_signals();
    struct stages *stages = &server->stages;
    bool saved = !stages->store || store_close(stages->store);
    bool recorded = !stages->journal || journal_finish(stages->journal);
    if (stages->cluster)
        cluster_close(stages->cluster);
    if (server->web)
        web_stop(server->web);
    if (server->control)
        control_stop(server->control);
    if (server->admin)
        admin_stop(server->admin, saved && recorded);
    sessions_destroy(stages->sessions);

    if (server->admin)
        admin_free(server->admin);
    if (server->control)
        control_free(server->control);
    if (server->web)
        web_free(server->web);
    if (server->listener)
        evconnlistener_free(server->listener);
    if (stages->sync)
        sync_destroy(stages->sync);
    if (stages->world)
        world_destroy(stages->world);
    arrfree(stages->commands);
    token_key_free(server->token_key);
    free(server->admin_token);
    free(server->demo_folder);
    if (server->events) {
        for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
            event_free(server->signal_events[i]);
        event_base_free(server->events);
    }
    return saved && recorded;
}

enum exit_status serve(const struct settings *settings)
{
    process_raise_descriptor_limit();
    process_prefer_huge_pages();
    struct server server = {.settings = settings};
    server.tick_timer = (struct tick_timer){
        .tick_hz = settings->world.tick_hz, .run_tick = run_tick, .context = &server};

    enum exit_status status = open_parts(&server);
    if (status == EXIT_OK && !run_until_stopped(&server))
        status = EXIT_RUN_FAILED;
    if (!close_parts(&server) && status == EXIT_OK)
        status = EXIT_RUN_FAILED;
    return status;
}
