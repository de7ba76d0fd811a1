#include "scatter.h"

#include <common/array.h>
#include <common/spelling.h>

enum {
    LOOK_INTERVAL_MS = 100,
    MAX_LOOKS = 50
};

/* Returns how many of the scenes got a bot. */
static size_t order_teleports(const struct swarm *swarm, struct control_link *link, char **scenes)
{
    size_t dealt = 0;
    for (uint32_t i = 0; i < swarm_options(swarm)->count; i++) {
        if (!swarm_client(swarm, i))
            continue;
        Sl__Place place = SL__PLACE__INIT;
        place.scene = scenes[dealt++ % arrlenu(scenes)];
        Sl__Order order = SL__ORDER__INIT;
        order.subject = (char *)swarm_bot_name(swarm, i);
        order.body_case = SL__ORDER__BODY_TELEPORT;
        order.teleport = &place;
        control_link_queue_order(link, &order);
    }
    return dealt < arrlenu(scenes) ? dealt : arrlenu(scenes);
}

static bool has_bot_in(const struct swarm *swarm, const char *scene)
{
    for (uint32_t i = 0; i < swarm_options(swarm)->count; i++) {
        const struct client *client = swarm_client(swarm, i);
        const char *name = client ? mirror_scene(client_mirror(client)).name : NULL;
        if (name && spelling_is_same(name, scene))
            return true;
    }
    return false;
}

/* An older server does not say that an order in real time did nothing, so we look. */
static bool await_arrival(struct swarm *swarm, const char *scene, struct failure *failure)
{
    for (int looks = 0; !has_bot_in(swarm, scene); looks++) {
        if (looks == MAX_LOOKS)
            return failed(failure, "no bot arrived in \"%s\": does the server have that scene?",
                          scene);
        if (!swarm_run(swarm, LOOK_INTERVAL_MS, failure))
            return false;
    }
    return true;
}

bool scatter_bots(struct swarm *swarm, struct control_link *link, const char *scene_list,
                  struct failure *failure)
{
    char *copy = copy_text(scene_list), *rest = copy, **scenes = NULL;
    do
        arrput(scenes, strsep(&rest, ","));
    while (rest);
    size_t used_count = order_teleports(swarm, link, scenes);
    bool arrived = control_link_stats(link, failure) != NULL; /* any call sends the orders */
    for (size_t i = 0; arrived && i < used_count; i++)
        arrived = await_arrival(swarm, scenes[i], failure);
    arrfree(scenes);
    free(copy);
    return arrived;
}
