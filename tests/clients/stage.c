#include "stage.h"

#include <common/array.h>
#include <common/clock.h>
#include <proto/point.h>
#include <testing.h>

static struct failure failure;

static void require(bool succeeded)
{
    if (!succeeded)
        fail_msg("%s", failure.text);
}

static uint64_t now_ns(const struct stage *stage)
{
    return (uint64_t)stage->now_ms * NS_PER_MS;
}

static void delay_frame(void *context, struct bytes frame)
{
    struct stage *stage = context;
    uint8_t *framed = NULL, length[MAX_VARINT_BYTES];
    append_bytes(&framed, length, varint_write(length, (uint32_t)frame.size));
    append_bytes(&framed, frame.data, frame.size);
    delay_line_push(stage->downstream, (struct bytes){framed, arrlenu(framed)}, now_ns(stage));
    arrfree(framed);
}

/* The server would answer a ping by the real clock, so those are left out. */
static void forward_to_server(struct stage *stage)
{
    struct bytes due = delay_line_take(stage->upstream, now_ns(stage)), body;
    while (frame_take(&due, due.size, &body) == FRAME_READY) {
        Sl__ClientMessage *message = sl__client_message__unpack(NULL, body.size, body.data);
        assert_non_null(message);
        if (message->body_case != SL__CLIENT_MESSAGE__BODY_PING)
            client_send(stage->socket, message);
        sl__client_message__free_unpacked(message, NULL);
    }
}

static void deliver_to_game(struct stage *stage)
{
    struct bytes due = delay_line_take(stage->downstream, now_ns(stage));
    if (!sl_client_receive(stage->game, due.data, due.size, stage->now_ms))
        fail_msg("%s", sl_client_error(stage->game));
    if (stage->transcript && due.size) {
        fputs("< ", stage->transcript);
        for (size_t i = 0; i < due.size; i++)
            fprintf(stage->transcript, "%02x", due.data[i]);
        fputc('\n', stage->transcript);
    }
}

struct vec2 stage_frame(struct stage *stage)
{
    stage->now_ms += FRAME_MS;
    sl_client_update(stage->game, stage->now_ms);
    struct sl_bytes output = sl_client_output(stage->game);
    if (output.size)
        delay_line_push(stage->upstream, (struct bytes){output.data, output.size}, now_ns(stage));
    sl_client_mark_sent(stage->game, output.size);
    client_send_library_output(stage->rival);
    forward_to_server(stage);
    if ((uint64_t)stage->now_ms / FRAME_MS % FRAMES_PER_TICK == 0)
        require(lock_step_tick(stage->driver, &failure) != NULL);
    deliver_to_game(stage);
    struct sl_pose pose = sl_client_predicted_pose(stage->game);
    return (struct vec2){pose.x, pose.y};
}

void stage_run(struct stage *stage, uint32_t duration_ms)
{
    for (uint32_t frame = 0; frame < duration_ms / FRAME_MS; frame++)
        stage_frame(stage);
}

static struct client *join(struct stage *stage)
{
    struct client *client = client_connect(&stage->server.game, stage->buffers, NULL, &failure);
    require(client != NULL);
    lock_step_add(stage->driver, client);
    return client;
}

void stage_start(struct stage *stage, struct network network, FILE *transcript)
{
    static const uint8_t key[] = "sixteen bytes or more";
    *stage = (struct stage){.buffers = client_buffers_create(),
                            .game = sl_client_create(NULL),
                            .upstream = delay_line_create(network, 1, 0),
                            .downstream = delay_line_create(network, 1, 1),
                            .transcript = transcript};
    const char *world = SOURCE_DIR "/tests/clients/world";
    const char *flags[] = {"--data", world, "--seed", "1", "--lock-step", NULL};
    struct server_launch launch = {.program = PROGRAM_DIR "/scene_server", .flags = flags};
    require(server_process_start(&stage->server, &launch, &failure));
    require((stage->link = control_link_open(&stage->server.control, &failure)) != NULL);
    stage->driver = lock_step_create(stage->link);

    stage->rival = join(stage);
    client_want_features(stage->rival, SL_FEATURE_PREDICTION);
    client_log_in(stage->rival, "bob", "");
    stage->socket = join(stage);
    client_tap(stage->socket, delay_frame, stage);
    sl_client_log_in(stage->game, &SL_LOGIN(.name = "ann", .key = {key, sizeof key},
                                            .features = SL_FEATURE_SKILLS | SL_FEATURE_PREDICTION));
    stage_run(stage, 500);
    assert_non_null(sl_client_own(stage->game));
}

void stage_stop(struct stage *stage)
{
    lock_step_destroy(stage->driver);
    client_destroy(stage->socket);
    client_destroy(stage->rival);
    client_buffers_destroy(stage->buffers);
    sl_client_destroy(stage->game);
    delay_line_destroy(stage->upstream);
    delay_line_destroy(stage->downstream);
    control_link_close(stage->link);
    require(server_process_stop(&stage->server, &failure));
}

struct vec2 stage_position(struct stage *stage, const char *name)
{
    Sl__TruthQuery query = SL__TRUTH_QUERY__INIT;
    query.subjects = (char **)&name;
    query.n_subjects = 1;
    const Sl__Truth *truth = control_link_truth(stage->link, &query, &failure);
    assert_true(truth && truth->n_entities == 1 && !truth->entities[0]->in_wall);
    return vec2_of_point(truth->entities[0]->position);
}

void stage_teleport(struct stage *stage, const char *name, const char *scene, struct vec2 to)
{
    Sl__Point point = point_of_vec2(to);
    Sl__Place place = SL__PLACE__INIT;
    place.scene = (char *)scene;
    place.position = &point;
    Sl__Order order = SL__ORDER__INIT;
    order.subject = (char *)name;
    order.body_case = SL__ORDER__BODY_TELEPORT;
    order.teleport = &place;
    control_link_queue_order(stage->link, &order);
}

struct sl_client *stage_rival(const struct stage *stage)
{
    return mirror_library(client_mirror(stage->rival));
}

void stage_strike(struct stage *stage, const char *skill)
{
    struct sl_client *bob = stage_rival(stage);
    assert_true(
        sl_client_cast(bob, sl_client_skill_id(bob, skill), sl_client_own(stage->game)->id));
}
