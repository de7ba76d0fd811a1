#include "orders.h"

#include <common/array.h>

enum {
    MAX_QUEUED_COMMAND_BYTES = 32 << 20,

    /* A Command that is an order has no other field, so it starts with this. */
    ORDER_TAG = SL__COMMAND__BODY_ORDER << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED
};

/* The world numbers all of a tick's orders, and the admin port queues some too. */
static uint32_t count_queued_orders(struct control *control)
{
    const uint8_t *commands = *control->options.commands;
    if (control->counted_bytes == arrlenu(commands))
        return control->order_count;
    struct bytes rest = {commands + control->counted_bytes,
                         arrlenu(commands) - control->counted_bytes};
    for (struct bytes command; frame_take(&rest, UINT32_MAX, &command) == FRAME_READY;)
        control->order_count += command.size > 0 && command.data[0] == ORDER_TAG;
    control->counted_bytes = arrlenu(commands);
    return control->order_count;
}

bool orders_queue(struct controller *controller, Sl__Order *order)
{
    struct control *control = controller->control;
    bool is_full = arrlenu(*control->options.commands) > MAX_QUEUED_COMMAND_BYTES;
    if (control->options.step)
        reply_plainly(controller, is_full ? "too many orders for one tick" : NULL);
    else if (!is_full)
        arrput(controller->unanswered_orders, count_queued_orders(control));
    if (is_full)
        return control->options.step != NULL;

    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_ORDER;
    command.order = order;
    frame_append(control->options.commands, &command.base);
    return true;
}

/* Both lists are in the order of the tick's commands. */
static void answer_controller(struct controller *controller, const struct world *world)
{
    size_t error_count, at = 0;
    const char *const *errors = world_order_errors(world, &error_count);
    const uint32_t *failed_orders = world_failed_orders(world);
    for (size_t i = 0; i < arrlenu(controller->unanswered_orders); i++) {
        uint32_t order = controller->unanswered_orders[i];
        while (at < error_count && failed_orders[at] < order)
            at++;
        reply_plainly(controller,
                      at < error_count && failed_orders[at] == order ? errors[at] : NULL);
    }
    arrfree(controller->unanswered_orders);
}

void orders_answer(struct control *control)
{
    for (size_t i = 0; i < arrlenu(control->controllers); i++)
        answer_controller(control->controllers[i], control->options.world);
    control->order_count = 0;
    control->counted_bytes = 0;
}
