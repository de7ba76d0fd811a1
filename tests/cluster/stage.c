#include "stage.h"

#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <common/array.h>
#include <common/clock.h>
#include <harness/control_link.h>
#include <shell.h>

#define ADMIN_TOKEN "a token for the admin port, in tests"

struct server_process nodes[NODE_COUNT];
const char *last_output = shell_output;

static const char *const NODE_NAMES[] = {"west", "east"}, *const SCENES[] = {"town,crypt",
                                                                             "field,crypt"};
static char nats_url[64];
static int silent_socket = -1;
static pid_t late_nats_pid;
static struct client_buffers *buffers;
static struct player **players;

/* ---- Nodes ---- */

void start_node(enum node_name node)
{
    char *journal = format_text("%s.journal", NODE_NAMES[node]);
    /* clang-format off */
    const char *const flags[] = {
        "--data", "world", "--db", test_database(), "--nats", nats_url, "--node", NODE_NAMES[node],
        "--scenes", SCENES[node], "--tick-hz", "50", "--record", journal, "--lease", "5",
        "--admin", "127.0.0.1:0", "--admin-token", "token", NULL};
    /* clang-format on */
    struct failure failure;
    const struct server_launch launch = {.program = PROGRAM_DIR "/scene_server", .flags = flags};
    if (!server_process_start(&nodes[node], &launch, &failure))
        fail_msg("%s", failure.text);
    free(journal);
}

static int start_nodes(void **state)
{
    int result = start_with_no_database(state);
    assert_int_equal(shell_in(".", "cp -r '" SOURCE_DIR "/tests/cluster/world' ."), 0);
    write_file("token", ADMIN_TOKEN, strlen(ADMIN_TOKEN));
    buffers = client_buffers_create();
    start_node(WEST);
    start_node(EAST);
    for (enum node_name node = WEST; node < NODE_COUNT; node++)
        WAIT_UNTIL(strstr(ask_node(node, "/cluster.json", NULL), "1,\"node\":\"east\""));
    return result;
}

int start_cluster(void **state)
{
    snprintf(nats_url, sizeof nats_url, "%s", getenv("SIGHTLINE_TEST_NATS"));
    int result = start_nodes(state);
    for (enum node_name node = WEST; node < NODE_COUNT; node++)
        WAIT_UNTIL(strcmp(ask_node(node, "/healthz", NULL), "ok\n") == 0);
    return result;
}

/* The port is ours, and nothing listens on it. */
int start_cluster_without_nats(void **state)
{
    silent_socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(silent_socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    struct sockaddr_in loopback = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_true(bind(silent_socket, (struct sockaddr *)&loopback, sizeof loopback) == 0);
    struct address address = address_of_socket(silent_socket);
    snprintf(nats_url, sizeof nats_url, "nats://user:hunter2@127.0.0.1:%u", address_port(&address));
    return start_nodes(state);
}

void start_nats_late(void)
{
    char *port = strrchr(nats_url, ':') + 1;
    char *arguments[] = {"nats-server", "--addr", "127.0.0.1", "--port", port,       "--user",
                         "user",        "--pass", "hunter2",   "--log",  "nats.log", NULL};
    assert_int_equal(posix_spawnp(&late_nats_pid, arguments[0], NULL, NULL, arguments, environ), 0);
}

int stop_cluster(void **state)
{
    if (late_nats_pid) {
        kill(late_nats_pid, SIGKILL);
        waitpid(late_nats_pid, NULL, 0);
    }
    late_nats_pid = 0;
    for (size_t i = 0; i < arrlenu(players); i++) {
        client_destroy(players[i]->client);
        free(players[i]->heard);
        free(players[i]);
    }
    arrfree(players);
    client_buffers_destroy(buffers);
    bool are_clean = true;
    for (size_t i = 0; i < NODE_COUNT; i++)
        are_clean &= server_process_stop(&nodes[i], &(struct failure){0});
    if (silent_socket >= 0)
        close(silent_socket);
    silent_socket = -1;
    return leave_scratch_folder(state) || !are_clean;
}

int run_node(const char *flags)
{
    char *command = format_text("timeout 60 " PROGRAM_DIR "/scene_server --data world --db '%s' "
                                "--nats %s --listen 127.0.0.1:0 --http 127.0.0.1:0 %s",
                                test_database(), nats_url, flags);
    int status = shell_in(".", command);
    free(command);
    return status;
}

const char *ask_node(enum node_name node, const char *path, const char *json)
{
    const char *curl = "curl --silent --noproxy '*'";
    char *command = json ? format_text("%s -H 'Authorization: Bearer " ADMIN_TOKEN "' -d '%s' %s%s",
                                       curl, json, nodes[node].admin.text, path)
                         : format_text("%s %s%s", curl, nodes[node].http.text, path);
    assert_int_equal(shell_in(".", command), 0);
    free(command);
    return shell_output;
}

/* ---- Players ---- */

static const char *enum_name(const ProtobufCEnumDescriptor *type, unsigned value)
{
    const char *name = protobuf_c_enum_descriptor_get_value(type, (int)value)->name;
    return type == &sl__scope__descriptor ? name + strlen("SCOPE_") : name;
}

static char *describe(const Sl__Message *message)
{
    const Sl__SocialNotice *notice = message->social;
    switch (message->body_case) {
    case SL__MESSAGE__BODY_CHAT:
        return format_text("chat %s %s %s", enum_name(&sl__scope__descriptor, message->chat->scope),
                           message->chat->speaker_name, message->chat->text);
    case SL__MESSAGE__BODY_SOCIAL:
        return format_text("notice %s %s %s%s%s",
                           enum_name(&sl__social_notice__event__descriptor, notice->event),
                           enum_name(&sl__scope__descriptor, notice->group), notice->player_name,
                           *notice->guild_name ? " " : "", notice->guild_name);
    case SL__MESSAGE__BODY_REFUSAL:
        return format_text("refusal %s",
                           enum_name(&sl__refusal__cause__descriptor, message->refusal->cause));
    case SL__MESSAGE__BODY_CALL:
        return format_text("call %s", message->call->name);
    default:
        return copy_text(message->body_case == SL__MESSAGE__BODY_CAST ? "cast" : "other");
    }
}

static void on_message(void *context, const Sl__Message *message)
{
    struct player *player = context;
    char *line = describe(message), *heard = format_text("%s[%s]", player->heard, line);
    free(line);
    free(player->heard);
    player->heard = heard;
}

static void log_in_at(struct player *player, enum node_name node, struct bytes ticket)
{
    const struct mirror_listener listener = {.context = player, .message = on_message};
    struct client *earlier = player->client; /* which may hold the ticket */
    player->node = node;
    player->client = client_connect(&nodes[node].game, buffers, &listener, &(struct failure){0});
    assert_non_null(player->client);
    client_log_in_with_ticket(player->client, player->name, "", ticket);
    if (earlier)
        client_destroy(earlier);
}

struct player *connect_player(const char *name, enum node_name node, struct bytes ticket)
{
    struct player *player = allocate_zeroed(1, sizeof *player);
    player->name = name;
    player->heard = copy_text("");
    arrput(players, player);
    log_in_at(player, node, ticket);
    return player;
}

static void follow_redirect(struct player *player)
{
    const Sl__Bye *bye = mirror_bye(client_mirror(player->client));
    if (!bye || !bye->redirect || player->stays)
        return;
    player->redirect_count++;
    bool is_west = strcmp(bye->redirect->game_address, nodes[WEST].game.text) == 0;
    assert_string_equal(bye->redirect->web_address, nodes[is_west ? WEST : EAST].http.text);
    log_in_at(player, is_west ? WEST : EAST, bytes_of_field(bye->redirect->ticket));
}

void pump(uint64_t started_ns)
{
    if (monotonic_ns() - started_ns > 20 * NS_PER_S) {
        for (size_t i = 0; i < arrlenu(players); i++)
            print_error("%s heard %s\n", players[i]->name, players[i]->heard);
        fail_msg("it did not happen within 20 s");
    }
    poll(NULL, 0, 10);
    for (size_t i = 0; i < arrlenu(players); i++) {
        client_flush(players[i]->client);
        client_read(players[i]->client);
        assert_null(mirror_first_violation(client_mirror(players[i]->client)));
        follow_redirect(players[i]);
    }
}

bool is_in(const struct player *player, const char *scene)
{
    const char *name = mirror_scene(client_mirror(player->client)).name;
    return client_state(player->client) == CLIENT_OPEN && name && strcmp(name, scene) == 0;
}

static struct control_link *control_of(const struct player *player)
{
    struct control_link *link =
        control_link_open(&nodes[player->node].control, &(struct failure){0});
    assert_non_null(link);
    return link;
}

void teleport(struct player *player, const char *scene)
{
    Sl__Place place = SL__PLACE__INIT;
    place.scene = (char *)scene;
    Sl__Order order = SL__ORDER__INIT;
    order.subject = (char *)player->name;
    order.body_case = SL__ORDER__BODY_TELEPORT;
    order.teleport = &place;
    struct control_link *link = control_of(player);
    control_link_queue_order(link, &order);
    assert_non_null(control_link_stats(link, &(struct failure){0}));
    control_link_close(link);
    WAIT_UNTIL(is_in(player, scene) ||
               (player->stays && mirror_bye(client_mirror(player->client))));
}

struct player *enter(const char *name, const char *scene)
{
    struct player *player = connect_player(name, WEST, (struct bytes){0});
    WAIT_UNTIL(is_in(player, "town"));
    char *query = format_text("SELECT count(*) FROM online_players WHERE name = '%s'", name);
    WAIT_UNTIL(ask_database(query) > 0);
    free(query);
    if (!is_in(player, scene))
        teleport(player, scene);
    return player;
}

void request(struct player *player, const char *name)
{
    Sl__RequestIntent wish = SL__REQUEST_INTENT__INIT;
    wish.name = (ProtobufCBinaryData){strlen(name), (uint8_t *)name};
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_REQUEST;
    intent.request = &wish;
    client_send_intent(player->client, &intent);
}

double own_property(const struct player *player, const char *name)
{
    const struct mirror *mirror = client_mirror(player->client);
    const struct sl_value *value = mirror_property(mirror, mirror_scene(mirror).own_id, name);
    return value ? value->number : NAN;
}

uint32_t instance_of(const struct player *player)
{
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.n_subjects = 1;
    query.subjects = (char *[]){(char *)player->name};
    struct control_link *link = control_of(player);
    const Sl__Truth *truth = control_link_truth(link, &query, &(struct failure){0});
    assert_true(truth && truth->n_entities == 1);
    uint32_t instance = truth->entities[0]->instance;
    control_link_close(link);
    return instance;
}

void expect_heard(struct player *player, const char *line)
{
    char *wanted = format_text("[%s]", line), *found;
    WAIT_UNTIL((found = strstr(player->heard, wanted)));
    memmove(found, found + strlen(wanted), strlen(found + strlen(wanted)) + 1);
    free(wanted);
}

void expect_bye(struct player *player, Sl__Reason reason)
{
    WAIT_UNTIL(mirror_bye(client_mirror(player->client)));
    assert_int_equal(mirror_bye(client_mirror(player->client))->reason, reason);
}
