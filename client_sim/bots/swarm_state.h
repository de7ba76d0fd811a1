/* What a swarm and its bots hold. */
#pragma once

#include <event2/event.h>

#include <bots/swarm_types.h>

enum bot_stage {
    BOT_NOT_STARTED,
    BOT_LOGGING_IN,
    BOT_PLAYING,
    BOT_WAITING_TO_RETRY,
    BOT_ENDED,
};

struct bot {
    struct swarm *swarm;
    enum bot_stage stage;
    char *name;
    struct client *client; /* a new one for each connection */
    struct event *readable;
    struct event *delivery_timer; /* with a simulated network */
    uint32_t own_id, tick;
    uint64_t tick_at_ns; /* when its latest frame came */
    uint64_t spoke_at_ns, spoken_messages;
    struct mind mind;

    bool has_played, is_reconnecting;
    uint32_t attempt_count, redirect_count; /* since its last welcome */
    size_t server_index;
    uint64_t started_at_ns, retry_at_ns;
    uint64_t handoff_from_ns; /* 0 unless it is on its way to another node */
};

struct swarm {
    struct swarm_options options;
    struct event_base *loop;
    struct event *slice_timer;
    struct client_buffers *buffers;
    struct bot *bots;
    struct swarm_tally tally; /* but for what the bots' present clients count */
    double *handoff_ms;       /* growable: the latest MAX_TIMED_HANDOFFS */
    struct failure failure;
    bool has_failed, is_resting, has_shown_violation;

    uint32_t started_count, next_turn;
    double logins_owed, turns_owed;
    uint64_t slice_at_ns;
    uint32_t tick_hz;
};

static inline struct timeval timeval_of_us(uint64_t us)
{
    return (struct timeval){.tv_sec = (time_t)(us / 1000000),
                            .tv_usec = (suseconds_t)(us % 1000000)};
}

static inline bool bot_decodes(const struct swarm_options *options, uint32_t number)
{
    return options->max_decoders == 0 || number < options->max_decoders ||
           behaviour_fights(options->behaviour, number);
}
