#include "bot.h"

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>

#include "mirror_senses.h"

enum {
    MAX_TICK_HZ = 1000,
    MAX_REDIRECTS = 8, /* in a row, with no welcome */
    RETRY_MS = 500,
    MAX_TIMED_HANDOFFS = 1 << 20,
};

static void on_ready(evutil_socket_t socket_fd, short what, void *context);

/* ---- Playing ---- */

static void report_hit(const struct bot *bot, const struct sl_health_change *damage)
{
    Sl__HealthChange hit = SL__HEALTH_CHANGE__INIT;
    hit.subject_id = damage->subject_id;
    hit.source_id = damage->source_id;
    hit.amount = damage->amount;
    hit.hp_left = damage->hp_left;
    bot->swarm->options.on_own_hit(bot->swarm->options.context, bot->own_id, &hit);
}

static void enter_scene(struct bot *bot)
{
    struct swarm *swarm = bot->swarm;
    bot->own_id = mirror_scene(client_mirror(bot->client)).own_id;
    if (swarm->options.behaviour->travels)
        bot->mind.is_walking = false;
    if (!bot->handoff_from_ns)
        return;
    if (swarm->tally.handoffs < MAX_TIMED_HANDOFFS)
        arrput(swarm->handoff_ms, 0);
    swarm->handoff_ms[swarm->tally.handoffs++ % MAX_TIMED_HANDOFFS] =
        (double)(monotonic_ns() - bot->handoff_from_ns) / NS_PER_MS;
    bot->handoff_from_ns = 0;
}

static void on_event(void *context, const struct sl_event *event)
{
    struct bot *bot = context;
    if (event->type == SL_EVENT_FRAME) {
        bot->tick = event->tick;
        bot->tick_at_ns = monotonic_ns();
    } else if (event->type == SL_EVENT_SCENE) {
        enter_scene(bot);
    } else if (event->type == SL_EVENT_CAST) {
        bot->swarm->tally.casts += event->cast.caster_id == bot->own_id;
    } else if (event->type == SL_EVENT_DAMAGE && bot->swarm->options.on_own_hit &&
               (event->damage.source_id == bot->own_id ||
                event->damage.subject_id == bot->own_id)) {
        report_hit(bot, &event->damage);
    }
}

/* Passes on what the simulated network has let through, and wakes up for the next. */
static void deliver(struct bot *bot)
{
    if (!bot->delivery_timer)
        return;
    uint64_t now_ns = monotonic_ns(), due_ns = client_deliver(bot->client, now_ns);
    struct timeval wait = timeval_of_us(due_ns > now_ns ? (due_ns - now_ns) / 1000 + 1 : 0);
    if (due_ns != UINT64_MAX)
        event_add(bot->delivery_timer, &wait);
}

/* The server sends nothing when it has nothing to say, so the clock fills in. */
static uint32_t estimated_tick(const struct bot *bot)
{
    const struct swarm *swarm = bot->swarm;
    uint64_t quiet_ns =
        swarm->slice_at_ns > bot->tick_at_ns ? swarm->slice_at_ns - bot->tick_at_ns : 0;
    return bot->tick + (uint32_t)(quiet_ns * swarm->tick_hz / NS_PER_S);
}

static void play(struct bot *bot, double silent_s)
{
    const struct swarm *swarm = bot->swarm;
    if (!swarm->is_resting)
        think_from_mirror(&bot->mind, &swarm->options, bot->client, estimated_tick(bot));
    if (swarm->options.behaviour->predicts || bot->delivery_timer)
        update_library(bot->client, swarm->is_resting);
    if (silent_s > CLIENT_PING_INTERVAL_S)
        client_ping(bot->client);
    uint64_t spoken_messages = client_traffic(bot->client).sent_messages;
    if (spoken_messages != bot->spoken_messages)
        bot->spoke_at_ns = swarm->slice_at_ns;
    bot->spoken_messages = spoken_messages;
}

/* ---- Connecting ---- */

void bot_add_counts(const struct bot *bot, struct swarm_tally *tally)
{
    const struct mirror *mirror = client_mirror(bot->client);
    const struct sl_stats *stats = sl_client_stats(mirror_library(mirror));
    tally->violations += stats->violations;
    if (!mirror_welcome(mirror))
        return;
    struct client_traffic traffic = client_traffic(bot->client);
    tally->received_bytes += traffic.received_bytes;
    tally->received_wire_bytes += traffic.received_wire_bytes;
    tally->sent_bytes += traffic.sent_bytes;
    tally->acks += stats->acks;
    tally->mispredictions += stats->mispredictions;
    tally->timed_count += stats->rtt_ms > 0;
    tally->rtt_sum_ms += stats->rtt_ms;
}

static void close_connection(struct bot *bot)
{
    if (bot->readable)
        event_free(bot->readable);
    if (bot->delivery_timer)
        event_free(bot->delivery_timer);
    bot->readable = bot->delivery_timer = NULL;
    if (bot->client)
        client_close(bot->client);
}

/* The ticket may belong to the old client, which goes last. */
static void log_in_at(struct bot *bot, const struct address *server, struct bytes ticket)
{
    struct swarm *swarm = bot->swarm;
    const struct swarm_options *options = &swarm->options;
    uint32_t number = bot->mind.number;
    struct mirror_listener listener = {
        .context = bot, .event = on_event, .own_entity_only = !bot_decodes(options, number)};
    struct client *client = client_connect(server, swarm->buffers, &listener, &swarm->failure);
    if (!client) {
        swarm->has_failed = true;
        bot->stage = BOT_ENDED;
        return;
    }
    if (!network_is_perfect(options->network)) {
        client_simulate_network(client, options->network, options->seed, number);
        bot->delivery_timer = evtimer_new(swarm->loop, on_ready, bot);
        if (!bot->delivery_timer)
            abort_out_of_memory();
    }
    client_want_features(client,
                         behaviour_features(options->behaviour, number, options->asks_for_skills));
    client_log_in_with_ticket(client, bot->name, options->key_secret, ticket);
    if (bot->client)
        bot_add_counts(bot, &swarm->tally);
    client_destroy(bot->client);
    bot->client = client;
    bot->stage = BOT_LOGGING_IN;
    bot->spoke_at_ns = swarm->slice_at_ns;

    bot->readable =
        event_new(swarm->loop, client_socket(client), EV_READ | EV_PERSIST, on_ready, bot);
    if (!bot->readable || event_add(bot->readable, NULL) != 0)
        swarm->has_failed = !failed(&swarm->failure, "cannot watch the socket of %s", bot->name);
    deliver(bot);
}

static const struct address *given_server(const struct swarm_options *options, size_t index)
{
    index %= 1 + options->other_server_count;
    return index ? &options->other_servers[index - 1] : &options->server;
}

static void log_in_at_next_server(struct bot *bot)
{
    bot->attempt_count++;
    bot->redirect_count = 0;
    log_in_at(bot, given_server(&bot->swarm->options, bot->server_index++), (struct bytes){0});
}

void bot_start(struct bot *bot)
{
    bot->server_index = bot->mind.number;
    bot->started_at_ns = bot->swarm->slice_at_ns;
    log_in_at_next_server(bot);
}

/* ---- When a connection ends ---- */

static bool follow_redirect(struct bot *bot, bool was_playing)
{
    const Sl__Bye *bye = mirror_bye(client_mirror(bot->client));
    if (!bye || !bye->redirect || bot->redirect_count++ >= MAX_REDIRECTS)
        return false;
    struct address server;
    if (!address_parse(&server, bye->redirect->game_address, &(struct failure){0}))
        return false;
    if (was_playing)
        bot->handoff_from_ns = monotonic_ns() - bye->redirect->held_ms * NS_PER_MS;
    log_in_at(bot, &server, (struct bytes){bye->redirect->ticket.data, bye->redirect->ticket.len});
    return true;
}

/* Another try would get the same answer, or would fight a person's decision. */
static bool is_final(const Sl__Bye *bye)
{
    static const Sl__Reason reasons[] = {
        SL__REASON__REASON_BAD_VERSION, SL__REASON__REASON_BAD_NAME,
        SL__REASON__REASON_WRONG_KEY,   SL__REASON__REASON_REPLACED,
        SL__REASON__REASON_NOT_ALLOWED, SL__REASON__REASON_BAD_TOKEN,
        SL__REASON__REASON_KICKED,      SL__REASON__REASON_BANNED};
    for (size_t i = 0; bye && i < COUNT_OF(reasons); i++)
        if (bye->reason == reasons[i])
            return true;
    return false;
}

static bool may_try_again(const struct bot *bot)
{
    const struct swarm *swarm = bot->swarm;
    if (is_final(mirror_bye(client_mirror(bot->client))))
        return false;
    if (swarm->options.reconnects)
        return bot->has_played || ns_to_s(swarm->slice_at_ns - bot->started_at_ns) < LOGIN_WAIT_S;
    /* A login, and a hand-off that failed, get one try at each address. */
    return (!bot->has_played || bot->handoff_from_ns) &&
           bot->attempt_count <= swarm->options.other_server_count;
}

static void reject(struct bot *bot, bool got_no_answer, const char *cause)
{
    struct swarm *swarm = bot->swarm;
    if (bot == swarm->bots && got_no_answer && bot->redirect_count == 0)
        swarm->has_failed =
            !failed(&swarm->failure, "no scene_server answers at %s: %s",
                    given_server(&swarm->options, bot->server_index - 1)->text, cause);
    else if (swarm->tally.rejected++ == 0)
        log_warning("%s was the first to be rejected: %s", bot->name, cause);
}

static void end_connection(struct bot *bot, const char *cause)
{
    struct swarm *swarm = bot->swarm;
    bool was_playing = bot->stage == BOT_PLAYING;
    bool got_no_answer = client_state(bot->client) != CLIENT_DISMISSED;
    swarm->tally.playing -= was_playing;
    close_connection(bot);
    if (follow_redirect(bot, was_playing))
        return;

    bool tries_again = may_try_again(bot);
    if (!tries_again && !bot->has_played)
        reject(bot, got_no_answer, cause);
    else if ((was_playing || (!tries_again && bot->handoff_from_ns)) &&
             swarm->tally.disconnects++ == 0)
        log_warning("%s was the first to be disconnected: %s", bot->name, cause);
    bot->stage = tries_again ? BOT_WAITING_TO_RETRY : BOT_ENDED;
    bot->retry_at_ns = swarm->slice_at_ns + RETRY_MS * NS_PER_MS;
    bot->is_reconnecting = bot->has_played;
}

/* Nearly every tick has a frame, so being woken for each costs more than asking. */
static bool reads_on_its_turn(const struct bot *bot)
{
    return !bot_decodes(&bot->swarm->options, bot->mind.number);
}

static void begin_playing(struct bot *bot, uint32_t tick_hz)
{
    struct swarm *swarm = bot->swarm;
    swarm->tick_hz = tick_hz;
    swarm->tally.playing++;
    swarm->tally.connected += !bot->has_played;
    swarm->tally.reconnects += bot->is_reconnecting;
    bot->stage = BOT_PLAYING;
    bot->has_played = true;
    bot->is_reconnecting = false;
    bot->attempt_count = bot->redirect_count = 0;
    if (reads_on_its_turn(bot))
        event_del(bot->readable);
}

static void notice_frames(struct bot *bot)
{
    struct swarm *swarm = bot->swarm;
    const struct mirror *mirror = client_mirror(bot->client);
    if (bot->stage == BOT_LOGGING_IN && mirror_welcome(mirror)) {
        if (mirror_welcome(mirror)->tick_hz > MAX_TICK_HZ) {
            end_connection(bot, "its welcome gives no usable tick rate");
            return;
        }
        begin_playing(bot, mirror_welcome(mirror)->tick_hz);
    }
    if (!swarm->has_shown_violation && mirror_first_violation(mirror)) {
        swarm->has_shown_violation = true;
        log_error("%s found the first violation: %s", bot->name, mirror_first_violation(mirror));
    }
    if (client_state(bot->client) != CLIENT_OPEN)
        end_connection(bot, client_end_cause(bot->client));
}

static void on_ready(evutil_socket_t socket_fd, short what, void *context)
{
    (void)socket_fd;
    struct bot *bot = context;
    if (what & EV_READ)
        client_read(bot->client);
    deliver(bot);
    notice_frames(bot);
}

void bot_take_turn(struct bot *bot)
{
    uint64_t now_ns = bot->swarm->slice_at_ns;
    if (bot->stage == BOT_WAITING_TO_RETRY && now_ns >= bot->retry_at_ns)
        log_in_at_next_server(bot);
    if (bot->stage == BOT_PLAYING && reads_on_its_turn(bot))
        on_ready(-1, EV_READ, bot);
    if (bot->stage != BOT_LOGGING_IN && bot->stage != BOT_PLAYING)
        return;
    client_flush(bot->client);
    double silent_s = ns_to_s(now_ns - bot->spoke_at_ns);
    if (client_state(bot->client) != CLIENT_OPEN) {
        notice_frames(bot);
    } else if (bot->stage == BOT_PLAYING) {
        play(bot, silent_s);
        deliver(bot);
    } else if (silent_s > LOGIN_WAIT_S) {
        end_connection(bot, "its login got no reply");
    }
}

void bot_free(struct bot *bot)
{
    close_connection(bot);
    client_destroy(bot->client);
    free(bot->name);
}
