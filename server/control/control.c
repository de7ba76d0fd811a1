/* The channel's connections, each with its requests answered in order. */
#include <control/control.h>

#include <unistd.h>

#include <common/array.h>
#include <common/log.h>
#include <net/listener.h>

#include "orders.h"
#include "requests.h"

enum {
    MAX_UNPACKED_BYTES = 64 << 20,
    REPLY_BATCH_BYTES = 1 << 20,
    RETRY_US = 200
};

static void close_controller(struct controller *controller)
{
    struct control *control = controller->control;
    for (size_t i = 0; i < arrlenu(control->controllers); i++)
        if (control->controllers[i] == controller)
            arrdelswap(control->controllers, i);
    connection_close(controller->connection);
    event_free(controller->retry);
    arrfree(controller->replies);
    arrfree(controller->unanswered_orders);
    free(controller);
}

enum serving {
    SERVING_NEEDS_INPUT,
    SERVING_PAUSED,
    SERVING_BAD_REQUEST,
};

static enum serving answer_some(struct controller *controller, struct bytes *stream)
{
    while (arrlenu(controller->replies) < REPLY_BATCH_BYTES) {
        struct bytes rest = *stream, body;
        enum frame_status status = frame_take(&rest, MAX_CONTROL_REQUEST_BYTES, &body);
        if (status != FRAME_READY)
            return status == FRAME_INCOMPLETE ? SERVING_NEEDS_INPUT : SERVING_BAD_REQUEST;
        const Sl__ControlRequest *request =
            arena_unpack(&controller->control->arena, &sl__control_request__descriptor, body);
        if (!request)
            return SERVING_BAD_REQUEST;
        if (!answer_request(controller, request))
            break;
        *stream = rest;
    }
    return SERVING_PAUSED;
}

static void serve(void *context)
{
    struct controller *controller = context;
    struct connection *connection = controller->connection;
    if (connection_is_backed_up(connection))
        return;

    struct bytes stream;
    stream.data = connection_input(connection, &stream.size);
    size_t input_bytes = stream.size;
    enum serving serving = answer_some(controller, &stream);
    connection_take_input(connection, input_bytes - stream.size);
    if (controller->replies)
        connection_write(connection, controller->replies, arrlenu(controller->replies));
    arrfree(controller->replies);

    if (controller->unanswered_orders)
        return; /* until the tick */
    if (serving == SERVING_BAD_REQUEST)
        log_limited_warning(&controller->control->request_warning,
                            "closed a control connection: a request was malformed or too large");
    if (serving == SERVING_PAUSED)
        evtimer_add(controller->retry, &(struct timeval){.tv_usec = RETRY_US});
    else if (serving == SERVING_BAD_REQUEST || connection_has_ended(connection))
        close_controller(controller);
}

static void on_retry(evutil_socket_t socket, short what, void *controller)
{
    (void)socket;
    (void)what;
    serve(controller);
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t socket,
                      struct sockaddr *peer, int peer_size, void *context)
{
    (void)listener;
    (void)peer;
    (void)peer_size;
    struct control *control = context;
    if (arrlenu(control->controllers) == MAX_CONTROLLERS) {
        close(socket);
        return;
    }
    struct controller *controller = allocate_zeroed(1, sizeof *controller);
    controller->control = control;
    controller->connection = connection_open(&control->pool, socket);
    controller->retry = evtimer_new(control->options.events, on_retry, controller);
    connection_on_change(controller->connection, serve, controller);
    arrput(control->controllers, controller);
}

struct control *control_open(const struct control_options *options, struct failure *failure)
{
    struct control *control = allocate_zeroed(1, sizeof *control);
    control->options = *options;
    control->pool.events = options->events;
    control->pool.max_input_bytes = MAX_CONTROL_REQUEST_BYTES + MAX_VARINT_BYTES;
    control->arena.max_bytes = MAX_UNPACKED_BYTES;
    control->listener =
        listener_open(options->events, &options->address, on_accept, control, failure);
    if (control->listener)
        return control;
    free(control);
    return NULL;
}

void control_stop(struct control *control)
{
    evconnlistener_set_cb(control->listener, NULL, NULL);
    while (arrlenu(control->controllers))
        close_controller(arrpop(control->controllers));
}

void control_free(struct control *control)
{
    connection_pool_drain(&control->pool, 0);
    evconnlistener_free(control->listener);
    arena_free(&control->arena);
    arrfree(control->controllers);
    free(control);
}

struct address control_address(const struct control *control)
{
    return listener_address(control->listener);
}

void control_record_tick(struct control *control, double tick_ms)
{
    control->tick_samples_ms[control->tick_sample_count++ % MAX_TICK_SAMPLES] = (float)tick_ms;
    for (size_t i = 0; i < arrlenu(control->controllers); i++)
        if (control->controllers[i]->unanswered_orders)
            evtimer_add(control->controllers[i]->retry, &(struct timeval){0});
    orders_answer(control);
}
