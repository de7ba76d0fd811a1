#include <bots/swarm.h>

#include <inttypes.h>
#include <stdlib.h>

#include <event2/event.h>

#include <common/clock.h>
#include <common/log.h>
#include <common/memory.h>
#include <common/process.h>

#include "mirror_senses.h"

enum {
    SLICE_MS = 10,
    MAX_PENDING_LOGINS = 500,
    LATE_ROUNDS = 2, /* of thinking that may be owed before some is skipped */
    MAX_TICK_HZ = 1000,
    SPARE_FILES = 100
};

enum bot_stage {
    BOT_WAITING,
    BOT_LOGGING_IN,
    BOT_PLAYING,
    BOT_ENDED,
};

struct bot {
    struct swarm *swarm;
    enum bot_stage stage;
    char *name;
    struct client *client;
    struct event *readable;
    struct event *delivery_timer; /* with a simulated network */
    uint32_t own_id;
    uint64_t spoke_at_ns, spoken_messages;
    struct mind mind;
};

struct swarm {
    struct swarm_options options;
    struct event_base *loop;
    struct event *slice_timer;
    struct client_buffers *buffers;
    struct bot *bots;
    struct swarm_tally tally; /* but for what the clients count */
    struct failure failure;
    bool has_failed, is_resting, has_shown_violation;

    uint32_t started_count, next_turn;
    double logins_owed, turns_owed;
    uint64_t slice_at_ns;

    uint32_t tick_hz;
    uint32_t latest_tick; /* that any bot has read */
    uint64_t latest_tick_at_ns;
};

/* ---- One bot ---- */

static void on_event(void *context, const struct sl_event *event)
{
    struct bot *bot = context;
    const struct swarm_options *options = &bot->swarm->options;
    if (event->type == SL_EVENT_SCENE)
        bot->own_id = mirror_scene(client_mirror(bot->client)).own_id;
    if (event->type == SL_EVENT_CAST)
        bot->swarm->tally.casts += event->cast.caster_id == bot->own_id;
    if (event->type == SL_EVENT_DAMAGE && options->on_own_hit &&
        (event->damage.source_id == bot->own_id || event->damage.subject_id == bot->own_id)) {
        Sl__HealthChange hit = SL__HEALTH_CHANGE__INIT;
        hit.subject_id = event->damage.subject_id;
        hit.source_id = event->damage.source_id;
        hit.amount = event->damage.amount;
        hit.hp_left = event->damage.hp_left;
        options->on_own_hit(options->context, bot->own_id, &hit);
    }
}

static void end_bot(struct bot *bot, const char *cause)
{
    struct swarm *swarm = bot->swarm;
    bool was_playing = bot->stage == BOT_PLAYING;
    if (!was_playing && bot == swarm->bots && client_state(bot->client) != CLIENT_DISMISSED) {
        swarm->has_failed = true;
        failed(&swarm->failure, "no scene_server answers at %s: %s", swarm->options.server.text,
               cause);
    } else if ((was_playing ? swarm->tally.disconnects++ : swarm->tally.rejected++) == 0) {
        log_warning("%s was the first to be %s: %s", bot->name,
                    was_playing ? "disconnected" : "rejected", cause);
    }
    bot->stage = BOT_ENDED;
    event_del(bot->readable);
    if (bot->delivery_timer)
        event_del(bot->delivery_timer);
    client_close(bot->client);
}

static void notice_frames(struct bot *bot)
{
    struct swarm *swarm = bot->swarm;
    const struct mirror *mirror = client_mirror(bot->client);
    if (bot->stage == BOT_LOGGING_IN && mirror_welcome(mirror)) {
        uint32_t tick_hz = mirror_welcome(mirror)->tick_hz;
        if (tick_hz == 0 || tick_hz > MAX_TICK_HZ) {
            end_bot(bot, "its welcome gives no usable tick rate");
            return;
        }
        bot->stage = BOT_PLAYING;
        swarm->tally.connected++;
        swarm->tick_hz = tick_hz;
    }
    if (mirror_tick(mirror) > swarm->latest_tick) {
        swarm->latest_tick = mirror_tick(mirror);
        swarm->latest_tick_at_ns = monotonic_ns();
    }
    if (!swarm->has_shown_violation && mirror_first_violation(mirror)) {
        swarm->has_shown_violation = true;
        log_error("%s found the first violation: %s", bot->name, mirror_first_violation(mirror));
    }
    if (client_state(bot->client) != CLIENT_OPEN)
        end_bot(bot, client_end_cause(bot->client));
}

static struct timeval timeval_of_us(uint64_t us)
{
    return (struct timeval){.tv_sec = (time_t)(us / 1000000),
                            .tv_usec = (suseconds_t)(us % 1000000)};
}

/* Passes on what the simulated network has let through, and wakes up for the next. */
static void deliver(struct bot *bot)
{
    uint64_t now_ns = monotonic_ns(), due_ns = client_deliver(bot->client, now_ns);
    struct timeval wait = timeval_of_us(due_ns > now_ns ? (due_ns - now_ns) / 1000 + 1 : 0);
    if (due_ns != UINT64_MAX)
        event_add(bot->delivery_timer, &wait);
}

static void on_ready(evutil_socket_t socket_fd, short what, void *context)
{
    (void)socket_fd;
    struct bot *bot = context;
    if (what & EV_READ)
        client_read(bot->client);
    if (bot->delivery_timer)
        deliver(bot);
    notice_frames(bot);
}

static bool start_bot(struct swarm *swarm, uint32_t number)
{
    struct bot *bot = &swarm->bots[number];
    struct mirror_listener listener = {
        .context = bot, .event = on_event, .own_entity_only = !swarm_bot_decodes(swarm, number)};
    bot->client =
        client_connect(&swarm->options.server, swarm->buffers, &listener, &swarm->failure);
    if (!bot->client)
        return false;
    bot->swarm = swarm;
    bot->stage = BOT_LOGGING_IN;
    bot->name = bot_name_create(swarm->options.name_prefix, number);
    bot->mind = mind_create(swarm->options.seed, number);
    bot->spoke_at_ns = swarm->slice_at_ns;
    bot->readable =
        event_new(swarm->loop, client_socket(bot->client), EV_READ | EV_PERSIST, on_ready, bot);
    if (!bot->readable || event_add(bot->readable, NULL) != 0)
        return failed(&swarm->failure, "cannot watch the socket of %s", bot->name);
    const struct swarm_options *options = &swarm->options;
    if (!network_is_perfect(options->network)) {
        client_simulate_network(bot->client, options->network, options->seed, number);
        bot->delivery_timer = evtimer_new(swarm->loop, on_ready, bot);
        if (!bot->delivery_timer)
            abort_out_of_memory();
    }
    bool wants_skills = options->asks_for_skills && behaviour_fights(options->behaviour, number);
    client_want_features(bot->client,
                         (wants_skills ? SL_FEATURE_SKILLS : 0) |
                             (options->behaviour->predicts ? SL_FEATURE_PREDICTION : 0));
    client_log_in(bot->client, bot->name, options->key_secret);
    if (bot->delivery_timer)
        deliver(bot);
    return true;
}

/* The server sends nothing when it has nothing to say, so the clock fills in. */
static uint32_t estimated_tick(const struct swarm *swarm)
{
    if (swarm->slice_at_ns < swarm->latest_tick_at_ns)
        return swarm->latest_tick;
    uint64_t quiet_ns = swarm->slice_at_ns - swarm->latest_tick_at_ns;
    return swarm->latest_tick + (uint32_t)(quiet_ns * swarm->tick_hz / NS_PER_S);
}

static void take_turn(struct swarm *swarm, struct bot *bot)
{
    if (bot->stage != BOT_LOGGING_IN && bot->stage != BOT_PLAYING)
        return;
    client_flush(bot->client);
    double silent_s = ns_to_s(swarm->slice_at_ns - bot->spoke_at_ns);
    if (client_state(bot->client) != CLIENT_OPEN) {
        notice_frames(bot);
    } else if (bot->stage == BOT_LOGGING_IN) {
        if (silent_s > LOGIN_WAIT_S)
            end_bot(bot, "its login got no reply");
    } else {
        if (!swarm->is_resting)
            think_from_mirror(&bot->mind, swarm->options.behaviour, bot->client,
                              estimated_tick(swarm));
        if (swarm->options.behaviour->predicts || bot->delivery_timer)
            update_library(bot->client, swarm->is_resting);
        if (silent_s > CLIENT_PING_INTERVAL_S)
            client_ping(bot->client);
        uint64_t spoken_messages = client_traffic(bot->client).sent_messages;
        if (spoken_messages != bot->spoken_messages)
            bot->spoke_at_ns = swarm->slice_at_ns;
        bot->spoken_messages = spoken_messages;
        if (bot->delivery_timer)
            deliver(bot);
    }
}

/* ---- A slice of time ---- */

static uint32_t answered_count(const struct swarm *swarm)
{
    return swarm->tally.connected + swarm->tally.rejected;
}

/* The first bot goes alone, so that a server that isn't there costs one connection. */
static void ramp_up(struct swarm *swarm)
{
    uint32_t most = answered_count(swarm) ? answered_count(swarm) + MAX_PENDING_LOGINS : 1;
    while (swarm->logins_owed >= 1 && swarm->started_count < swarm->options.count &&
           swarm->started_count < most && !swarm->has_failed) {
        swarm->has_failed = !start_bot(swarm, swarm->started_count++);
        swarm->logins_owed--;
    }
    swarm->logins_owed = fmin(swarm->logins_owed, 1);
}

/* Returns how many turns are too late to be worth taking. */
static uint64_t catch_up_with_clock(struct swarm *swarm)
{
    uint64_t now_ns = monotonic_ns();
    double elapsed_s = ns_to_s(now_ns - swarm->slice_at_ns);
    swarm->slice_at_ns = now_ns;
    swarm->tally.client_s += elapsed_s * (swarm->tally.connected - swarm->tally.disconnects);
    swarm->logins_owed += elapsed_s * swarm->options.logins_per_s;

    const uint32_t turns_per_s_at_login = 10;
    uint32_t turns_per_s = swarm->tick_hz ? swarm->tick_hz : turns_per_s_at_login;
    double owed = swarm->turns_owed + elapsed_s * turns_per_s * swarm->options.count;
    swarm->turns_owed = fmin(owed, (double)LATE_ROUNDS * swarm->options.count);
    return (uint64_t)(owed - swarm->turns_owed);
}

static void on_slice(evutil_socket_t socket_fd, short what, void *context)
{
    (void)socket_fd;
    (void)what;
    struct swarm *swarm = context;
    swarm->tally.missed_turns += catch_up_with_clock(swarm);
    ramp_up(swarm);
    while (swarm->turns_owed >= 1 && !swarm->has_failed) {
        take_turn(swarm, &swarm->bots[swarm->next_turn]);
        swarm->next_turn = (swarm->next_turn + 1) % swarm->options.count;
        swarm->turns_owed--;
        swarm->tally.turns++;
    }
}

/* ---- The swarm ---- */

/* The default clock ticks only every few milliseconds, which would add to a simulated delay. */
static struct event_base *create_loop(bool is_precise)
{
    struct event_config *config = event_config_new();
    if (!config)
        return NULL;
    event_config_set_flag(config, is_precise ? EVENT_BASE_FLAG_PRECISE_TIMER : 0);
    struct event_base *loop = event_base_new_with_config(config);
    event_config_free(config);
    return loop;
}

struct swarm *swarm_create(const struct swarm_options *options, struct failure *failure)
{
    if (!make_room_for_sockets(options->count, failure))
        return NULL;
    struct swarm *swarm = allocate_zeroed(1, sizeof *swarm);
    swarm->options = *options;
    swarm->bots = allocate_zeroed(options->count, sizeof *swarm->bots);
    swarm->buffers = client_buffers_create();
    swarm->slice_at_ns = monotonic_ns();
    swarm->logins_owed = 1;
    swarm->loop = create_loop(!network_is_perfect(options->network));
    if (swarm->loop)
        swarm->slice_timer = event_new(swarm->loop, -1, EV_PERSIST, on_slice, swarm);
    struct timeval slice = timeval_of_us(SLICE_MS * UINT64_C(1000));
    if (swarm->slice_timer && event_add(swarm->slice_timer, &slice) == 0)
        return swarm;
    failed(failure, "cannot start an event loop");
    swarm_destroy(swarm);
    return NULL;
}

void swarm_destroy(struct swarm *swarm)
{
    if (!swarm)
        return;
    for (uint32_t i = 0; i < swarm->started_count; i++) {
        if (swarm->bots[i].readable)
            event_free(swarm->bots[i].readable);
        if (swarm->bots[i].delivery_timer)
            event_free(swarm->bots[i].delivery_timer);
        client_destroy(swarm->bots[i].client);
        free(swarm->bots[i].name);
    }
    if (swarm->slice_timer)
        event_free(swarm->slice_timer);
    if (swarm->loop)
        event_base_free(swarm->loop);
    client_buffers_destroy(swarm->buffers);
    free(swarm->bots);
    free(swarm);
}

bool swarm_run(struct swarm *swarm, uint32_t duration_ms, struct failure *failure)
{
    /* What was missed while the caller waited for the server is not the bots' own slowness. */
    catch_up_with_clock(swarm);
    struct timeval duration = timeval_of_us(duration_ms * UINT64_C(1000));
    if (event_base_loopexit(swarm->loop, &duration) != 0 || event_base_dispatch(swarm->loop) < 0)
        return failed(failure, "the event loop failed");
    if (swarm->has_failed)
        *failure = swarm->failure;
    return !swarm->has_failed;
}

bool swarm_has_ramped_up(const struct swarm *swarm)
{
    return answered_count(swarm) == swarm->options.count;
}

void swarm_rest(struct swarm *swarm)
{
    swarm->is_resting = true;
}

struct swarm_tally swarm_tally(const struct swarm *swarm)
{
    struct swarm_tally tally = swarm->tally;
    for (uint32_t i = 0; i < swarm->started_count && swarm->bots[i].client; i++) {
        const struct mirror *mirror = client_mirror(swarm->bots[i].client);
        tally.violations += mirror_violation_count(mirror);
        if (!mirror_welcome(mirror))
            continue;
        struct client_traffic traffic = client_traffic(swarm->bots[i].client);
        tally.received_bytes += traffic.received_bytes;
        tally.received_wire_bytes += traffic.received_wire_bytes;
        tally.sent_bytes += traffic.sent_bytes;
        const struct sl_stats *stats = sl_client_stats(mirror_library(mirror));
        tally.acks += stats->acks;
        tally.mispredictions += stats->mispredictions;
        tally.timed_count += stats->rtt_ms > 0;
        tally.rtt_sum_ms += stats->rtt_ms;
        if (swarm->bots[i].stage == BOT_PLAYING && swarm_bot_decodes(swarm, i)) {
            tally.decoders++;
            tally.visible += mirror_entity_count(mirror) ? mirror_entity_count(mirror) - 1 : 0;
        }
    }
    return tally;
}

const struct swarm_options *swarm_options(const struct swarm *swarm)
{
    return &swarm->options;
}

uint32_t swarm_tick_hz(const struct swarm *swarm)
{
    return swarm->tick_hz;
}

struct client *swarm_client(const struct swarm *swarm, uint32_t number)
{
    return swarm->bots[number].stage == BOT_PLAYING ? swarm->bots[number].client : NULL;
}

bool swarm_bot_decodes(const struct swarm *swarm, uint32_t number)
{
    const struct swarm_options *options = &swarm->options;
    return options->max_decoders == 0 || number < options->max_decoders ||
           behaviour_fights(options->behaviour, number);
}

const char *swarm_bot_name(const struct swarm *swarm, uint32_t number)
{
    return swarm->bots[number].name;
}

char *bot_name_create(const char *prefix, uint32_t number)
{
    return format_text("%s%u", prefix, number + 1);
}

bool make_room_for_sockets(uint32_t count, struct failure *failure)
{
    uint64_t needed = (uint64_t)count + SPARE_FILES, limit = process_raise_descriptor_limit();
    return limit >= needed || failed(failure,
                                     "%u bots need %" PRIu64 " open files, and the hard limit is "
                                     "%" PRIu64 ": raise it (ulimit -Hn), or ask for fewer bots",
                                     count, needed, limit);
}
