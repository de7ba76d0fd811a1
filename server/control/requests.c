#include "requests.h"

#include <common/array.h>
#include <common/clock.h>
#include <world/view.h>

#include "orders.h"
#include "truth.h"

enum {
    AWAIT_TIMEOUT_S = 30
};

static bool has_caught_up(const struct control_options *options, const Sl__Await__Client *client)
{
    uint16_t port = (uint16_t)client->port;
    /* An unknown client has either gone, or not been accepted yet. */
    if (!sessions_find_connection(options->sessions, port) &&
        listener_has_waiting(options->game_listener))
        return false;
    return sessions_catch_up(options->sessions, port, client->message_count, client->closed);
}

static bool answer_await(struct controller *controller, const Sl__Await *await)
{
    uint64_t now_ns = monotonic_ns();
    if (!controller->await_started_ns)
        controller->await_started_ns = now_ns;
    while (controller->awaited_count < await->n_clients &&
           has_caught_up(&controller->control->options, await->clients[controller->awaited_count]))
        controller->awaited_count++;

    bool is_done = controller->awaited_count == await->n_clients;
    if (!is_done && now_ns - controller->await_started_ns < AWAIT_TIMEOUT_S * NS_PER_S)
        return false;
    reply_plainly(controller, is_done ? NULL : "a client's messages did not come in time");
    controller->awaited_count = 0;
    controller->await_started_ns = 0;
    return true;
}

static void note_sent_bytes(void *context, uint16_t port, const struct connection *connection)
{
    Sl__Stepped *stepped = context;
    arrput(stepped->ports, port);
    arrput(stepped->sent_bytes, connection_written_bytes(connection));
}

static void answer_step(struct controller *controller)
{
    const struct control_options *options = &controller->control->options;
    options->step(options->context);

    Sl__Stepped stepped = SL__STEPPED__INIT;
    stepped.tick = world_tick(options->world);
    stepped.order_errors = (char **)world_order_errors(options->world, &stepped.n_order_errors);
    stepped.failed_orders = (uint32_t *)world_failed_orders(options->world);
    stepped.n_failed_orders = stepped.n_order_errors;
    sessions_visit(options->sessions, note_sent_bytes, &stepped);
    stepped.n_ports = stepped.n_sent_bytes = arrlenu(stepped.ports);

    Sl__ControlReply reply = SL__CONTROL_REPLY__INIT;
    reply.body_case = SL__CONTROL_REPLY__BODY_STEPPED;
    reply.stepped = &stepped;
    frame_append(&controller->replies, &reply.base);
    arrfree(stepped.ports);
    arrfree(stepped.sent_bytes);
}

static void answer_stall(struct controller *controller, const Sl__Stall *stall)
{
    struct connection *connection =
        sessions_find_connection(controller->control->options.sessions, (uint16_t)stall->port);
    if (connection)
        connection_set_stalled(connection, stall->stalled);
    reply_plainly(controller, NULL);
}

static void answer_keep_notes(struct controller *controller, bool are_wanted)
{
    world_keep_notes(controller->control->options.world, are_wanted);
    reply_plainly(controller, NULL);
}

static void add_kernel_counts(void *context, uint16_t port, const struct connection *connection)
{
    (void)port;
    struct kernel_counts *sum = context, counts = connection_kernel_counts(connection);
    sum->sent_bytes += counts.sent_bytes;
    sum->sent_segments += counts.sent_segments;
}

/* The kernel's counts take a system call for each client, which would make a real tick late. */
static struct counter *gather_counters(const struct control_options *options)
{
    struct counter *counters = NULL;
    options->report(options->context, &counters);
    if (!options->step)
        return counters;
    struct kernel_counts kernel = {0};
    sessions_visit(options->sessions, add_kernel_counts, &kernel);
    counter_add(&counters, "kernel_sent_bytes_total", "", (double)kernel.sent_bytes);
    counter_add(&counters, "kernel_sent_segments_total", "", (double)kernel.sent_segments);
    return counters;
}

static void answer_stats(struct controller *controller)
{
    struct control *control = controller->control;
    struct counter *counters = gather_counters(&control->options);
    Sl__Stats stats = SL__STATS__INIT;
    stats.n_counters = arrlenu(counters);
    stats.counters = allocate_zeroed(stats.n_counters, sizeof *stats.counters);
    Sl__Stats__Counter *rows = allocate_zeroed(stats.n_counters, sizeof *rows);
    for (size_t i = 0; i < stats.n_counters; i++) {
        sl__stats__counter__init(stats.counters[i] = &rows[i]);
        rows[i].name = (char *)counters[i].name;
        rows[i].label = (char *)counters[i].label;
        rows[i].value = counters[i].value;
    }
    stats.tick_ms = control->tick_samples_ms;
    stats.n_tick_ms = control->tick_sample_count < MAX_TICK_SAMPLES ? control->tick_sample_count
                                                                    : MAX_TICK_SAMPLES;
    control->tick_sample_count = 0;

    Sl__ControlReply reply = SL__CONTROL_REPLY__INIT;
    reply.body_case = SL__CONTROL_REPLY__BODY_STATS;
    reply.stats = &stats;
    frame_append(&controller->replies, &reply.base);
    free(rows);
    free(stats.counters);
    arrfree(counters);
}

bool answer_request(struct controller *controller, const Sl__ControlRequest *request)
{
    Sl__ControlRequest__BodyCase kind = request->body_case;
    if (kind == SL__CONTROL_REQUEST__BODY_ORDER)
        return orders_queue(controller, request->order);
    if (controller->unanswered_orders)
        return false;

    bool needs_lock_step =
        kind == SL__CONTROL_REQUEST__BODY_AWAIT || kind == SL__CONTROL_REQUEST__BODY_STEP;
    if (needs_lock_step && !controller->control->options.step)
        reply_plainly(controller, "the server was not started with --lock-step");
    else if (kind == SL__CONTROL_REQUEST__BODY_AWAIT)
        return answer_await(controller, request->await);
    else if (kind == SL__CONTROL_REQUEST__BODY_STEP)
        answer_step(controller);
    else if (kind == SL__CONTROL_REQUEST__BODY_KEEP_NOTES)
        answer_keep_notes(controller, request->keep_notes);
    else if (kind == SL__CONTROL_REQUEST__BODY_STALL)
        answer_stall(controller, request->stall);
    else if (kind == SL__CONTROL_REQUEST__BODY_TRUTH)
        answer_truth(controller, request->truth);
    else if (kind == SL__CONTROL_REQUEST__BODY_STATS)
        answer_stats(controller);
    else
        reply_plainly(controller, "unknown request");
    return true;
}
