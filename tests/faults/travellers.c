#include "travellers.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>

#include "intents.h"

enum {
    TURN_US = 5000,
    REMEMBERED_GOLD = 256,
    STEP_PATIENCE_S = 60,
    WHISPER_INTERVAL_S = 20,
};

static const double RETRY_S = 0.25, STROLL_INTERVAL_S = 4;

struct traveller {
    struct travellers *all;
    char name[16];
    bool is_settler;
    struct client *client; /* NULL while it waits to try again */
    struct node *node;
    bool is_playing, is_handed_off;
    uint64_t asked_ns; /* for what is unanswered, a login or an "earn"; 0 for nothing */
    uint64_t heard_ns, left_ns, leaves_at_ns;
    uint64_t next_try_ns, next_earn_ns, next_walk_ns, next_whisper_ns;
    unsigned long scene_number;

    /* A connection that fell silent. It stays open, to see whether the player lives on there. */
    struct client *old_client;

    uint64_t gold, asked_gold, committed_gold;
    uint64_t earned_ns[REMEMBERED_GOLD]; /* when it first had each amount, modulo the size */
    uint64_t last_earned_ns;
    uint64_t unsafe_from_ns; /* when its node may have begun to fail */
    bool has_guild, has_moved;
};

struct travellers {
    struct travellers_options options;
    struct traveller *items;
    struct pollfd *sockets;
    struct client_buffers *buffers;
    struct rng rng;
    uint64_t now_ns, fault_ns;
    enum step awaited_step;
    struct node *step_node;
    struct travel_tally tally;
};

static uint64_t after(const struct travellers *all, double seconds)
{
    return all->now_ns + (uint64_t)(seconds * (double)NS_PER_S);
}

static bool reaches_step(struct travellers *all, enum step step, struct node *node)
{
    if (step != all->awaited_step || all->step_node)
        return false;
    all->step_node = node;
    return true;
}

static void send_request(struct client *client, const char *name)
{
    sl_client_request(mirror_library(client_mirror(client)), name, NULL, 0);
    client_send_library_output(client);
}

/* ---- Connections ---- */

static void on_message(void *context, const Sl__Message *message)
{
    struct traveller *traveller = context;
    if (message->body_case == SL__MESSAGE__BODY_CALL) {
        log_error("%s is live on two nodes", traveller->name);
        traveller->all->tally.twice_live++;
    } else if (message->body_case == SL__MESSAGE__BODY_SOCIAL && !traveller->has_guild) {
        traveller->has_guild = true;
        traveller->all->tally.guild_count++;
    }
}

static void drop(struct travellers *all, struct client **client)
{
    if (*client)
        all->tally.violations += mirror_violation_count(client_mirror(*client));
    client_destroy(*client);
    *client = NULL;
}

/* The ticket may belong to the present connection. */
static void log_in(struct traveller *traveller, struct node *node, struct bytes ticket)
{
    struct travellers *all = traveller->all;
    const struct mirror_listener listener = {
        .context = traveller, .message = on_message, .own_entity_only = true};
    struct client *client =
        node && node->server.pid
            ? client_connect(&node->server.game, all->buffers, &listener, &(struct failure){0})
            : NULL;
    if (client)
        client_log_in_with_ticket(client, traveller->name, "", ticket);
    drop(all, &traveller->client);
    traveller->client = client;
    traveller->node = node;
    traveller->asked_ns = all->now_ns;
}

static void stop_playing(struct traveller *traveller)
{
    struct travellers *all = traveller->all;
    if (traveller->is_playing) {
        traveller->left_ns = traveller->heard_ns;
        traveller->unsafe_from_ns =
            all->fault_ns < traveller->heard_ns ? all->fault_ns : traveller->heard_ns;
    }
    traveller->is_playing = false;
}

static void give_up(struct traveller *traveller)
{
    stop_playing(traveller);
    traveller->is_handed_off = false;
    traveller->next_try_ns = after(traveller->all, RETRY_S);
    drop(traveller->all, &traveller->client);
}

static void on_silence(struct traveller *traveller)
{
    if (traveller->is_playing) {
        drop(traveller->all, &traveller->old_client);
        traveller->old_client = traveller->client;
        traveller->client = NULL;
    }
    give_up(traveller);
}

static void on_end(struct traveller *traveller)
{
    struct travellers *all = traveller->all;
    const Sl__Bye *bye = mirror_bye(client_mirror(traveller->client));
    if (!bye || !bye->redirect) {
        give_up(traveller);
        return;
    }
    struct node *next = nodes_find(all->options.nodes, bye->redirect->game_address);
    if (traveller->is_playing) {
        traveller->heard_ns = all->now_ns - bye->redirect->held_ms * NS_PER_MS;
        traveller->committed_gold = traveller->gold;
        traveller->is_handed_off = true;
        if (reaches_step(all, STEP_BYE_LOST, traveller->node)) {
            give_up(traveller);
            return;
        }
        reaches_step(all, STEP_REDIRECTED, next);
    }
    stop_playing(traveller);
    log_in(traveller, next, (struct bytes){bye->redirect->ticket.data, bye->redirect->ticket.len});
}

/* ---- Judging ---- */

static void judge_gold(struct traveller *traveller, uint64_t gold)
{
    struct travel_tally *tally = &traveller->all->tally;
    if (gold < traveller->committed_gold || gold > traveller->asked_gold) {
        log_error("%s has %" PRIu64 " gold, outside %" PRIu64 " to %" PRIu64, traveller->name, gold,
                  traveller->committed_gold, traveller->asked_gold);
        ++*(gold > traveller->asked_gold ? &tally->gained_values : &tally->lost_values);
        traveller->committed_gold = gold;
    }
    if (gold >= traveller->gold)
        return;
    uint64_t first_lost_ns = traveller->gold - gold < REMEMBERED_GOLD
                                 ? traveller->earned_ns[(gold + 1) % REMEMBERED_GOLD]
                                 : 0;
    if (first_lost_ns < traveller->unsafe_from_ns)
        tally->most_lost_s =
            fmax(tally->most_lost_s, ns_to_s(traveller->unsafe_from_ns - first_lost_ns));
}

static void on_arrival(struct traveller *traveller, uint64_t gold)
{
    struct travellers *all = traveller->all;
    judge_gold(traveller, gold);
    if (traveller->is_handed_off) {
        all->tally.handoff_count++;
        arrput(all->tally.handoff_ms, ns_to_ms(all->now_ns - traveller->left_ns));
        reaches_step(all, STEP_ARRIVED, traveller->node);
    } else if (traveller->left_ns) {
        all->tally.reconnect_count++;
    }
    if (traveller->old_client) {
        send_request(traveller->old_client, "probe");
        all->tally.probe_count++;
    }
    if (!traveller->has_guild)
        socialise(traveller->client, SL__SOCIAL_INTENT__ACTION__FOUND, SL__SCOPE__SCOPE_GUILD,
                  traveller->name);
    traveller->is_playing = true;
    traveller->is_handed_off = false;
    traveller->asked_gold = gold;
    traveller->asked_ns = traveller->next_walk_ns = 0;
    traveller->leaves_at_ns =
        after(all, rng_between(&all->rng, 0, (float)all->options.most_stay_s));
}

static void notice_frames(struct traveller *traveller)
{
    const struct mirror *mirror = client_mirror(traveller->client);
    struct mirrored_scene scene = mirror_scene(mirror);
    const struct sl_value *value = mirror_property(mirror, scene.own_id, "gold");
    if (!value)
        return;
    uint64_t gold = (uint64_t)value->number;
    traveller->scene_number = strtoul(scene.name + 1, NULL, 10);
    traveller->has_moved |= traveller->scene_number != 0;
    if (!traveller->is_playing)
        on_arrival(traveller, gold);
    else if (gold != traveller->gold)
        judge_gold(traveller, gold);
    if (gold > traveller->gold)
        traveller->last_earned_ns = traveller->earned_ns[gold % REMEMBERED_GOLD] =
            traveller->all->now_ns;
    if (gold == traveller->asked_gold)
        traveller->asked_ns = 0;
    traveller->gold = gold;
}

static void read_connection(struct traveller *traveller)
{
    const struct mirror *mirror = client_mirror(traveller->client);
    uint32_t tick = mirror_tick(mirror);
    bool is_open = client_read(traveller->client);
    if (mirror_tick(mirror) != tick) {
        traveller->heard_ns = traveller->all->now_ns;
        notice_frames(traveller);
    }
    if (!is_open)
        on_end(traveller);
}

/* ---- Acting ---- */

static void walk(struct traveller *traveller)
{
    struct travellers *all = traveller->all;
    bool leaves =
        all->now_ns >= traveller->leaves_at_ns && !(traveller->is_settler && traveller->has_moved);
    struct vec2 goal = leaves ? cluster_world_pick_portal(all->options.scene_side_m, &all->rng)
                              : cluster_world_pick_place(all->options.scene_side_m, &all->rng);
    walk_to_point(traveller->client, goal);
    traveller->next_walk_ns = after(all, STROLL_INTERVAL_S);
}

/* Like every portal, it crosses between an odd scene and an even one. So it goes to another node,
 * whether there are 2, 4 or 8, and the work is the same in each run. */
static void whisper(struct traveller *traveller)
{
    struct travellers *all = traveller->all;
    const struct traveller *listener = &all->items[rng_below(&all->rng, all->options.count)];
    if (!listener->is_playing || (listener->scene_number + traveller->scene_number) % 2 == 0)
        return;
    say(traveller->client, SL__SCOPE__SCOPE_WHISPER, listener->name, "are you there?");
    traveller->next_whisper_ns = after(all, rng_between(&all->rng, 1, 2 * WHISPER_INTERVAL_S - 1));
}

static void act(struct traveller *traveller)
{
    struct travellers *all = traveller->all;
    const struct travellers_options *options = &all->options;
    if (!traveller->client) {
        if (all->now_ns >= traveller->next_try_ns)
            log_in(traveller, &options->nodes->at[rng_below(&all->rng, options->nodes->count)],
                   (struct bytes){0});
        return;
    }
    if (traveller->asked_ns && ns_to_s(all->now_ns - traveller->asked_ns) > options->patience_s) {
        on_silence(traveller);
        return;
    }
    if (traveller->is_playing && all->now_ns >= traveller->next_walk_ns)
        walk(traveller);
    if (traveller->is_playing && all->now_ns >= traveller->next_whisper_ns)
        whisper(traveller);
    if (traveller->is_playing && !traveller->asked_ns && all->now_ns >= traveller->next_earn_ns) {
        send_request(traveller->client, "earn");
        traveller->asked_gold = traveller->gold + 1;
        traveller->asked_ns = all->now_ns;
        traveller->next_earn_ns = after(all, options->earn_interval_s);
    }
    client_flush(traveller->client);
    if (traveller->is_handed_off && !client_has_unsent(traveller->client))
        reaches_step(all, STEP_TICKET_SENT, traveller->node);
}

void travellers_turn(struct travellers *all)
{
    usleep(TURN_US);
    for (uint32_t i = 0; i < all->options.count; i++) {
        const struct client *client = all->items[i].client;
        all->sockets[i] = (struct pollfd){client ? client_socket(client) : -1, POLLIN, 0};
    }
    poll(all->sockets, all->options.count, 0);
    all->now_ns = monotonic_ns();
    for (uint32_t i = 0; i < all->options.count; i++) {
        struct traveller *traveller = &all->items[i];
        if (all->sockets[i].revents)
            read_connection(traveller);
        if (traveller->old_client && !client_read(traveller->old_client))
            drop(all, &traveller->old_client);
        act(traveller);
    }
}

/* ---- The whole ---- */

void travellers_play(struct travellers *all, double seconds)
{
    all->now_ns = monotonic_ns();
    for (uint64_t end_ns = after(all, seconds); all->now_ns < end_ns;)
        travellers_turn(all);
}

struct node *travellers_await_step(struct travellers *all, enum step step)
{
    all->awaited_step = step;
    all->step_node = NULL;
    for (uint64_t end_ns = after(all, STEP_PATIENCE_S); !all->step_node && all->now_ns < end_ns;)
        travellers_turn(all);
    all->awaited_step = STEP_NONE;
    return all->step_node;
}

void travellers_expect_fault(struct travellers *all)
{
    all->fault_ns = monotonic_ns();
}

bool travellers_have_all_earned(const struct travellers *all, uint64_t since_ns)
{
    for (const struct traveller *at = all->items; at < all->items + all->options.count; at++)
        if (at->last_earned_ns <= since_ns)
            return false;
    return true;
}

struct travel_tally *travellers_tally(struct travellers *all)
{
    return &all->tally;
}

struct travellers *travellers_create(const struct travellers_options *options)
{
    struct travellers *all = allocate_zeroed(1, sizeof *all);
    *all = (struct travellers){
        .options = *options,
        .items = allocate_zeroed(options->count, sizeof *all->items),
        .sockets = allocate_zeroed(options->count, sizeof *all->sockets),
        .buffers = client_buffers_create(),
        .rng = rng_seeded(options->seed, 0),
        .fault_ns = UINT64_MAX,
    };
    for (uint32_t i = 0; i < options->count; i++) {
        all->items[i].all = all;
        all->items[i].is_settler = i < options->settler_count;
        snprintf(all->items[i].name, sizeof all->items[i].name, "t%u", i);
    }
    return all;
}

void travellers_destroy(struct travellers *all)
{
    for (uint32_t i = 0; i < all->options.count; i++) {
        client_destroy(all->items[i].client);
        client_destroy(all->items[i].old_client);
    }
    client_buffers_destroy(all->buffers);
    arrfree(all->tally.handoff_ms);
    free(all->sockets);
    free(all->items);
    free(all);
}
