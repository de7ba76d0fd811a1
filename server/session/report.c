/* The sessions' figures. */
#include <common/clock.h>
#include <session/sessions.h>

#include "state.h"

static void report_gauges(const struct sessions *sessions, struct counter **counters)
{
    const uint32_t *counts = sessions->state_counts;
    counter_add(counters, "clients", "Players and spectators who are logged in.",
                counts[SESSION_PLAYING] + counts[SESSION_WATCHING]);
    counter_add(counters, "spectators", "Clients that only watch.", counts[SESSION_WATCHING]);
    counter_add(counters, "logins_waiting", "Connections that are not logged in yet.",
                counts[SESSION_CONNECTED] + counts[SESSION_VERIFYING] + counts[SESSION_QUEUED] +
                    counts[SESSION_LOADING]);
    counter_add(counters, "backlog_bytes", "Written to clients and not yet taken by the kernel.",
                (double)sessions->pool.backlog_bytes);
}

void sessions_report(const struct sessions *sessions, struct counter **counters)
{
    report_gauges(sessions, counters);
    counter_add(counters, "logins_total", "Players admitted.", (double)sessions->login_count);
    counter_add(counters, "received_messages_total", "Messages from clients.",
                (double)sessions->message_count);
    counter_add(counters, "refused_intents_total",
                "Intents refused before the world saw them: too fast, too long, bad or muted.",
                (double)sessions->refused_count);
    counter_add(counters, "merged_intents_total", "Surplus movement that was merged or skipped.",
                (double)sessions->merged_count);
    counter_add(counters, "received_bytes_total", "Payload from clients.",
                (double)sessions->pool.received_bytes);
    counter_add(counters, "sent_bytes_total", "Payload to clients.",
                (double)sessions->pool.sent_bytes);
    counter_add(counters, "write_thread_seconds_total",
                "Time spent writing frames, after their tick.",
                ns_to_s(connection_pool_write_thread_ns(&sessions->pool)));
    counter_add(counters, "joined_frames_total",
                "Frames sent together with the one before, which was still waiting to be written.",
                (double)connection_pool_joined_count(&sessions->pool));
    counter_add(counters, "backed_up_ticks_total",
                "Ticks in which a client got no frame because its socket was full.",
                (double)sessions->backed_up_count);
    for (unsigned reason = 0; reason < REASON_LIMIT; reason++)
        if (reason_label(reason))
            counter_add_labelled(counters, "disconnects_total", "Connections ended.", "reason",
                                 reason_label(reason), (double)sessions->disconnect_counts[reason]);
}
