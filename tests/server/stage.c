#include "stage.h"

#include <ctype.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <common/array.h>
#include <harness/lock_step.h>
#include <harness/scratch.h>

#define PROGRAM PROGRAM_DIR "/scene_server"

static struct {
    struct server_process server;
    bool has_exited;
    struct control_link *link;
    struct lock_step *driver;
    struct client_buffers *buffers;
    struct player **players;
    unsigned drop_counts[UINT8_MAX];
} stage;

static struct failure failure;

#define require(succeeded)                                                                         \
    do {                                                                                           \
        if (!(succeeded)) {                                                                        \
            fail_msg("%s", failure.text);                                                          \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

int set_up_folder(void **state)
{
    if (enter_scratch_folder(state) != 0 || mkdir("world", S_IRWXU) != 0)
        return -1;
    require(scratch_write_text("world", "scenes.csv",
                               "name,width,height\nfield,1000,1000\ncave,100,100\n", &failure));
    return 0;
}

int set_up_stage(void **state)
{
    int result = set_up_folder(state);
    start_server(NULL);
    return result;
}

int tear_down_stage(void **state)
{
    stop_server();
    return leave_scratch_folder(state);
}

/* ---- The server ---- */

void start_server(const char *const *flags)
{
    const char *all[16] = {"--lock-step", "--data", "world", "--db", DATABASE};
    for (size_t count = 5; flags && *flags; flags++)
        all[count++] = *flags;
    require(server_process_start(
        &stage.server, &(struct server_launch){.program = PROGRAM, .flags = all}, &failure));
    stage.link = control_link_open(&stage.server.control, &failure);
    require(stage.link);
    stage.driver = lock_step_create(stage.link);
    stage.buffers = client_buffers_create();
}

const struct server_process *running_server(void)
{
    return &stage.server;
}

int signal_server(int signal_number)
{
    siginfo_t ending = {0};
    kill(stage.server.pid, signal_number);
    assert_int_equal(waitid(P_PID, (id_t)stage.server.pid, &ending, WEXITED | WNOWAIT), 0);
    stage.has_exited = true;
    return ending.si_code == CLD_EXITED ? ending.si_status : -1;
}

void stop_server(void)
{
    if (!stage.server.pid)
        return;
    if (stage.has_exited)
        server_process_kill(&stage.server);
    bool stopped = server_process_stop(&stage.server, &failure);
    for (size_t i = 0; i < arrlenu(stage.players); i++) {
        client_destroy(stage.players[i]->client);
        free(stage.players[i]);
    }
    arrfree(stage.players);
    client_buffers_destroy(stage.buffers);
    lock_step_destroy(stage.driver);
    control_link_close(stage.link);
    memset(&stage, 0, sizeof stage);
    require(stopped);
}

void run_ticks(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Sl__Stepped *stepped = lock_step_tick(stage.driver, &failure);
        require(stepped);
        if (stepped->n_order_errors)
            fail_msg("%s", stepped->order_errors[0]);
    }
}

double counter(const char *name, const char *label)
{
    const Sl__Stats *stats = control_link_stats(stage.link, &failure);
    require(stats);
    for (size_t i = 0; i < stats->n_counters; i++)
        if (strcmp(stats->counters[i]->name, name) == 0)
            return stats_counter(stats, name, label);
    return NAN;
}

void queue_order(const Sl__Order *order)
{
    control_link_queue_order(stage.link, order);
}

void teleport(const char *name, float x, float y)
{
    Sl__Point position = SL__POINT__INIT;
    position.x = x;
    position.y = y;
    Sl__Place place = SL__PLACE__INIT;
    place.position = &position;
    Sl__Order order = SL__ORDER__INIT;
    order.subject = (char *)name;
    order.body_case = SL__ORDER__BODY_TELEPORT;
    order.teleport = &place;
    queue_order(&order);
    run_ticks(1);
}

const Sl__Truth *whole_truth(void)
{
    const Sl__Truth *truth =
        control_link_truth(stage.link, &(Sl__TruthQuery)SL__TRUTH_QUERY__INIT, &failure);
    require(truth);
    return truth;
}

struct vec2 true_position(const char *name)
{
    const Sl__Truth *truth = whole_truth();
    struct vec2 position = {0};
    size_t copy_count = 0;
    for (size_t i = 0; i < truth->n_entities; i++) {
        const Sl__Truth__Entity *entity = truth->entities[i];
        if (strcmp(entity->name, name) == 0) {
            position = (struct vec2){entity->position->x, entity->position->y};
            copy_count++;
        }
    }
    assert_int_equal(copy_count, 1);
    return position;
}

const char *server_log(void)
{
    static char *log;
    free(log);
    return log = server_process_log(&stage.server);
}

const char *http_exchange(const struct address *port, const char *request)
{
    static char reply[1 << 16];
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(connect(fd, address_raw(port), port->size), 0);
    dprintf(fd, "%s", request);
    ssize_t size = recv(fd, reply, sizeof reply - 1, MSG_WAITALL);
    close(fd);
    assert_true(size > 0);
    reply[size] = '\0';
    return reply;
}

const char *http_get(const char *path)
{
    char request[1024];
    snprintf(request, sizeof request, "GET %s HTTP/1.0\r\nHost: %s\r\n\r\n", path,
             stage.server.http.text);
    return http_exchange(&stage.server.http, request);
}

struct run run_server(const char *format, ...)
{
    char flags[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(flags, sizeof flags, format, arguments);
    va_end(arguments);
    char *command = format_text("timeout 60 '%s' --listen 127.0.0.1:0 --http 127.0.0.1:0 "
                                "--db :memory: --data world %s 2>&1",
                                PROGRAM, flags);
    FILE *output = popen(command, "re");
    free(command);
    assert_non_null(output);

    struct run run;
    run.output[fread(run.output, 1, sizeof run.output - 1, output)] = '\0';
    int status = pclose(output);
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return run;
}

/* ---- Players ---- */

static void count_message(void *context, const Sl__Message *message)
{
    struct player *player = context;
    if (message->body_case == SL__MESSAGE__BODY_CHAT) {
        player->chat_count++;
        snprintf(player->last_chat, sizeof player->last_chat, "%s", message->chat->text);
    } else if (message->body_case == SL__MESSAGE__BODY_SOCIAL) {
        player->joined_notice_count += message->social->event == SL__SOCIAL_NOTICE__EVENT__JOINED;
        player->invitation_count += message->social->event == SL__SOCIAL_NOTICE__EVENT__INVITED;
    } else if (message->body_case == SL__MESSAGE__BODY_REFUSAL) {
        player->refusal_count++;
        player->last_refusal = message->refusal->cause;
        snprintf(player->last_refused_name, sizeof player->last_refused_name, "%s",
                 message->refusal->name);
    }
}

static void await_player(const struct player *player, uint64_t message_count, bool closed)
{
    Sl__Await__Client client = SL__AWAIT__CLIENT__INIT;
    client.port = client_local_port(player->client);
    client.message_count = message_count;
    client.closed = closed;
    Sl__Await await = SL__AWAIT__INIT;
    await.n_clients = 1;
    await.clients = (Sl__Await__Client *[]){&client};
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_AWAIT;
    request.await = &await;
    client_finish_sending(player->client);
    require(control_link_call(stage.link, &request, &failure));
}

void await_messages(const struct player *player, uint64_t count)
{
    await_player(player, count, false);
}

struct player *connect_player(void)
{
    struct player *player = allocate_zeroed(1, sizeof *player);
    arrput(stage.players, player);
    struct mirror_listener listener = {.context = player, .message = count_message};
    player->client = client_connect(&stage.server.game, stage.buffers, &listener, &failure);
    require(player->client);
    return player;
}

static void drive(struct player *player)
{
    lock_step_add(stage.driver, player->client);
    player->is_driven = true;
    require(lock_step_await(stage.driver, player->client, &failure));
}

struct player *begin_login(const char *name, const char *key_secret)
{
    struct player *player = connect_player();
    client_log_in(player->client, name, key_secret);
    drive(player);
    return player;
}

struct player *send_login(const char *preamble, Sl__Login *login)
{
    Sl__ClientMessage message = SL__CLIENT_MESSAGE__INIT;
    message.body_case = SL__CLIENT_MESSAGE__BODY_LOGIN;
    message.login = login;
    struct player *player = connect_player();
    client_send_raw(player->client, bytes_of_text(preamble));
    client_send(player->client, &message);
    return player;
}

struct player *finish_login(struct player *player)
{
    if (!player->is_driven)
        drive(player);
    run_ticks(1);
    if (client_state(player->client) != CLIENT_OPEN)
        fail_msg("a player could not join: %s", client_end_cause(player->client));
    assert_non_null(mirror_welcome(client_mirror(player->client)));
    return player;
}

struct player *join(const char *name)
{
    return finish_login(begin_login(name, ""));
}

void leave(struct player *player)
{
    if (player->is_driven) {
        require(lock_step_remove(stage.driver, player->client, &failure));
    } else {
        client_close(player->client);
        await_player(player, 0, true);
    }
    player->is_driven = false;
}

void stall(struct player *player, bool stalled)
{
    lock_step_stall(stage.driver, player->client, stalled);
}

void assert_playing(struct player *player)
{
    size_t chat_count = player->chat_count;
    say(player->client, SL__SCOPE__SCOPE_NEAR, "", "still here");
    run_ticks(1);
    assert_int_equal(client_state(player->client), CLIENT_OPEN);
    assert_true(player->chat_count > chat_count);
    assert_int_equal(mirror_violation_count(client_mirror(player->client)), 0);
}

void assert_refused(struct player *player, Sl__Refusal__Cause cause)
{
    size_t refusal_count = player->refusal_count;
    run_ticks(1);
    assert_int_equal(player->refusal_count, refusal_count + 1);
    assert_int_equal(player->last_refusal, cause);
}

void assert_nobody_dropped(void)
{
    assert_near(counter("disconnects_total", NULL), 0, 0);
}

const char *bye_detail(const struct player *player)
{
    return mirror_bye(client_mirror(player->client))->detail;
}

void assert_told(struct player *player, Sl__Reason reason)
{
    client_read_until(player->client, UINT64_MAX);
    const Sl__Bye *bye = mirror_bye(client_mirror(player->client));
    if (!bye || bye->reason != reason)
        fail_msg("wanted reason %d, but %s", reason, client_end_cause(player->client));
}

void assert_dropped(struct player *player, Sl__Reason reason)
{
    await_player(player, 0, true);
    assert_told(player, reason);

    const char *name =
        protobuf_c_enum_descriptor_get_value(&sl__reason__descriptor, (int)reason)->name;
    char label[32] = "";
    for (size_t i = 0; name[strlen("REASON_") + i]; i++)
        label[i] = (char)tolower(name[strlen("REASON_") + i]);
    assert_near(counter("disconnects_total", label), ++stage.drop_counts[reason], 0);
}
