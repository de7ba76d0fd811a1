#include "routes.h"

#include <time.h>

#include <common/array.h>
#include <common/figures.h>
#include <session/moderation.h>
#include <world/view.h>

#include "replies.h"

/* ---- Players ---- */

/* Null stands for no end. */
static json_t *json_of_until(int64_t until_unix_s)
{
    return until_unix_s == SANCTION_FOREVER ? json_null() : json_integer(until_unix_s);
}

struct player_list {
    const struct world *world;
    json_t *players;
};

static void add_player(void *context, const struct player_info *info)
{
    const struct player_list *list = context;
    json_t *player =
        json_pack("{sssIss?sssIsb}", "name", info->name, "id", (json_int_t)info->player_id,
                  "account", info->account, "address", host_format(info->host).text, "connected_s",
                  (json_int_t)info->connected_s, "muted", info->muted_until_unix_s != 0);
    const struct entity_state *entity = world_find_player(list->world, info->player_id);
    if (entity)
        json_object_update_new(
            player,
            json_pack("{sssfsf}", "scene", world_scene(list->world, entity->scene_index).plan->name,
                      "x", (double)entity->position.x, "y", (double)entity->position.y));
    json_array_append_new(list->players, player);
}

static void list_players(struct admin *admin, struct evhttp_request *request,
                         const struct arguments *arguments)
{
    (void)arguments;
    struct player_list list = {admin->options.world, json_array()};
    moderation_visit_players(admin->options.sessions, add_player, &list);
    reply_json(request, STATUS_OK, json_pack("{so}", "players", list.players));
}

/* ---- Kicks, bans and mutes ---- */

static const char *reason_of(const struct arguments *arguments)
{
    return arguments->reason[0] ? arguments->reason : NULL;
}

static void log_action(const char *done, const struct arguments *arguments)
{
    char duration[32] = "";
    if (arguments->duration_s)
        snprintf(duration, sizeof duration, " for %lld s", (long long)arguments->duration_s);
    log_info("admin: %s \"%s\"%s%s%s", done, arguments->name, duration,
             arguments->reason[0] ? ": " : "", arguments->reason);
}

static void tell_other_nodes(struct cluster *cluster, Sl__ClusterEvent__Moderation__Action action,
                             const struct arguments *arguments, int64_t until_unix_s,
                             uint64_t sanction_serial)
{
    Sl__ClusterEvent__Moderation order = SL__CLUSTER_EVENT__MODERATION__INIT;
    order.action = action;
    order.name = (char *)arguments->name;
    order.until_unix_s = until_unix_s;
    order.note = (char *)arguments->reason;
    cluster_share_moderation(cluster, &order, sanction_serial);
}

static void kick(struct admin *admin, struct evhttp_request *request,
                 const struct arguments *arguments)
{
    bool was_here = moderation_kick(admin->options.sessions, arguments->name, reason_of(arguments));
    if (!was_here && admin->options.cluster) {
        tell_other_nodes(admin->options.cluster, SL__CLUSTER_EVENT__MODERATION__ACTION__KICK,
                         arguments, 0, 0);
    } else if (!was_here) {
        reply_error(request, STATUS_NOT_FOUND, "no player of that name is connected");
        return;
    }
    log_action("kicked", arguments);
    reply_json(request, was_here ? STATUS_OK : STATUS_ACCEPTED,
               json_pack("{ss}", "name", arguments->name));
}

static int64_t end_of(const struct arguments *arguments)
{
    return arguments->duration_s ? time(NULL) + arguments->duration_s : SANCTION_FOREVER;
}

/* An end of 0 lifts it. */
static void set_sanction(struct admin *admin, struct evhttp_request *request,
                         const struct arguments *arguments, enum sanction sanction,
                         int64_t until_unix_s)
{
    const struct admin_options *options = &admin->options;
    uint64_t serial = store_set_sanction(options->store, sanction, arguments->name, until_unix_s);
    size_t connected_count = 0;
    if (sanction == SANCTION_MUTE)
        connected_count = moderation_mute(options->sessions, arguments->name, until_unix_s);
    else if (until_unix_s)
        connected_count =
            moderation_ban(options->sessions, arguments->name, until_unix_s, reason_of(arguments));
    if (options->cluster)
        tell_other_nodes(options->cluster,
                         sanction == SANCTION_MUTE ? SL__CLUSTER_EVENT__MODERATION__ACTION__MUTE
                                                   : SL__CLUSTER_EVENT__MODERATION__ACTION__BAN,
                         arguments, until_unix_s, serial);

    json_t *body = json_pack("{ss}", "name", arguments->name);
    if (until_unix_s) {
        json_object_set_new(body, "until", json_of_until(until_unix_s));
        json_object_set_new(body, "connections", json_of_count(connected_count));
    }
    reply_when_saved(admin, request, body, serial);
}

static void ban(struct admin *admin, struct evhttp_request *request,
                const struct arguments *arguments)
{
    log_action("banned", arguments);
    set_sanction(admin, request, arguments, SANCTION_BAN, end_of(arguments));
}

static void unban(struct admin *admin, struct evhttp_request *request,
                  const struct arguments *arguments)
{
    log_action("unbanned", arguments);
    set_sanction(admin, request, arguments, SANCTION_BAN, 0);
}

static void mute(struct admin *admin, struct evhttp_request *request,
                 const struct arguments *arguments)
{
    log_action("muted", arguments);
    set_sanction(admin, request, arguments, SANCTION_MUTE, end_of(arguments));
}

static void unmute(struct admin *admin, struct evhttp_request *request,
                   const struct arguments *arguments)
{
    log_action("unmuted", arguments);
    set_sanction(admin, request, arguments, SANCTION_MUTE, 0);
}

/* ---- Orders for the world ---- */

static void queue_order(const struct admin *admin, Sl__Order *order, bool is_for_every_node)
{
    if (is_for_every_node && admin->options.cluster)
        cluster_share_order(admin->options.cluster, order);
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_ORDER;
    command.order = order;
    frame_append(admin->options.commands, &command.base);
}

static void announce(struct admin *admin, struct evhttp_request *request,
                     const struct arguments *arguments)
{
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_ANNOUNCE;
    order.announce = (char *)arguments->text;
    queue_order(admin, &order, true);
    log_info("admin: announced: %s", arguments->text);
    reply_json(request, STATUS_OK, json_pack("{ss}", "text", arguments->text));
}

static void queue_reload(const struct admin *admin, const struct script *scripts, size_t count,
                         bool loads)
{
    Sl__Scripts__Script *items = allocate_zeroed(count, sizeof *items);
    Sl__Scripts reload = SL__SCRIPTS__INIT;
    reload.n_scripts = count;
    reload.scripts = allocate_zeroed(count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        sl__scripts__script__init(&items[i]);
        items[i].name = (char *)scripts[i].name;
        items[i].source = (ProtobufCBinaryData){scripts[i].size, (uint8_t *)scripts[i].source};
        reload.scripts[i] = &items[i];
    }
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_RELOAD;
    order.reload = &reload;
    queue_order(admin, &order, loads);
    free(reload.scripts);
    free(items);
}

static bool read_scripts(const char *folder, struct script **scripts, size_t *count,
                         struct failure *failure)
{
    char *problems = NULL;
    size_t size = 0;
    FILE *report = open_memstream(&problems, &size);
    if (!report)
        abort_out_of_memory();
    bool is_read = content_read_scripts(folder, scripts, count, report);
    fclose(report);
    if (!is_read)
        failed(failure, "%.*s", (int)strcspn(problems, "\n"), problems);
    free(problems);
    return is_read;
}

/* Scripts that fail to load are sent all the same: the world then keeps the old ones, and counts
 * the error. Checking them here only gives the operator the answer at once. */
static void reload(struct admin *admin, struct evhttp_request *request,
                   const struct arguments *arguments)
{
    (void)arguments;
    struct script *scripts = NULL;
    size_t count = 0;
    struct failure failure;
    bool loads = read_scripts(admin->options.data_folder, &scripts, &count, &failure);
    if (loads) {
        loads = world_check_scripts(world_content(admin->options.world), scripts, count, &failure);
        queue_reload(admin, scripts, count, loads);
        content_free_scripts(scripts);
    }
    if (loads) {
        log_info("admin: reloaded %zu scripts", count);
        reply_json(request, STATUS_OK, json_pack("{so}", "scripts", json_of_count(count)));
    } else {
        log_warning("admin: the reload failed, and the old scripts run on: %s", failure.text);
        reply_error(request, STATUS_UNPROCESSABLE, failure.text);
    }
}

/* ---- Stopping ---- */

static void drain(struct admin *admin, struct evhttp_request *request,
                  const struct arguments *arguments)
{
    (void)arguments;
    log_info("admin: draining");
    reply_when_saved(admin, request, json_object(), 0);
    if (admin->options.cluster)
        cluster_drain(admin->options.cluster);
    else
        event_base_loopbreak(admin->options.events);
}

static const struct route routes[] = {
    {"/players", EVHTTP_REQ_GET, 0, list_players},
    {"/kick", EVHTTP_REQ_POST, ARGUMENT_NAME | ARGUMENT_REASON, kick},
    {"/ban", EVHTTP_REQ_POST, ARGUMENT_NAME | ARGUMENT_REASON | ARGUMENT_DURATION, ban},
    {"/unban", EVHTTP_REQ_POST, ARGUMENT_NAME | ARGUMENT_REASON, unban},
    {"/mute", EVHTTP_REQ_POST, ARGUMENT_NAME | ARGUMENT_REASON | ARGUMENT_DURATION, mute},
    {"/unmute", EVHTTP_REQ_POST, ARGUMENT_NAME | ARGUMENT_REASON, unmute},
    {"/announce", EVHTTP_REQ_POST, ARGUMENT_TEXT, announce},
    {"/reload", EVHTTP_REQ_POST, 0, reload},
    {"/drain", EVHTTP_REQ_POST, 0, drain},
};

const struct route *route_find(const char *path)
{
    for (size_t i = 0; path && i < COUNT_OF(routes); i++)
        if (strcmp(path, routes[i].path) == 0)
            return &routes[i];
    return NULL;
}
