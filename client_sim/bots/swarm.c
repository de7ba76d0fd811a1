#include <bots/swarm.h>

#include <inttypes.h>
#include <stdlib.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/process.h>
#include <common/statistics.h>

#include "bot.h"

enum {
    SLICE_MS = 10,
    MAX_PENDING_LOGINS = 500,
    LATE_ROUNDS = 2, /* of turns that may be owed before some are skipped */
    SPARE_FILES = 100
};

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
        uint32_t number = swarm->started_count++;
        swarm->bots[number] =
            (struct bot){.swarm = swarm,
                         .name = bot_name_create(swarm->options.name_prefix, number),
                         .mind = mind_create(swarm->options.seed, number)};
        bot_start(&swarm->bots[number]);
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
    swarm->tally.client_s += elapsed_s * swarm->tally.playing;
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
        if (swarm->next_turn < swarm->started_count)
            bot_take_turn(&swarm->bots[swarm->next_turn]);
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
    for (uint32_t i = 0; i < swarm->started_count; i++)
        bot_free(&swarm->bots[i]);
    arrfree(swarm->handoff_ms);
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
        const struct bot *bot = &swarm->bots[i];
        bot_add_counts(bot, &tally);
        tally.arriving +=
            bot->stage == BOT_LOGGING_IN && bot->handoff_from_ns && !bot->is_reconnecting;
        tally.ended += bot->stage == BOT_ENDED;
        if (bot->stage == BOT_PLAYING && swarm_bot_decodes(swarm, i)) {
            size_t entity_count = mirror_entity_count(client_mirror(bot->client));
            tally.decoders++;
            tally.visible += entity_count ? entity_count - 1 : 0;
        }
    }
    return tally;
}

double swarm_handoff_ms_p99(const struct swarm *swarm)
{
    return percentile(swarm->handoff_ms, arrlenu(swarm->handoff_ms), 99);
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
    return bot_decodes(&swarm->options, number);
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
