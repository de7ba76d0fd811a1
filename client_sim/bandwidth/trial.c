#include "trial.h"

#include <xxhash.h>

#include <bots/log_writer.h>
#include <common/array.h>
#include <common/log.h>

#include "gauges.h"
#include "trace.h"
#include "troupe.h"

struct trial {
    struct venue venue;
    struct gauges gauges;
    struct tracer *tracer;  /* NULL for bots */
    struct log_writer *log; /* NULL unless this trial writes the trace */
    struct outcome *outcome;
};

/* The meters at one moment. */
struct reading {
    struct client_traffic traffic;
    double server_bytes, kernel_bytes, cpu_s;
    double bytes_by_kind[BYTE_KIND_COUNT];
};

static bool take_reading(struct trial *trial, struct reading *reading, struct failure *failure)
{
    const Sl__Stats *stats = control_link_stats(trial->venue.testbed.link, failure);
    if (!stats)
        return false;
    reading->traffic = venue_traffic(&trial->venue);
    reading->server_bytes = stats_counter(stats, "sent_bytes_total", NULL);
    reading->cpu_s = stats_counter(stats, "process_cpu_seconds_total", NULL);
    for (size_t i = 0; i < BYTE_KIND_COUNT; i++)
        reading->bytes_by_kind[i] = stats_counter(stats, "sync_bytes_total", BYTE_KINDS[i]);
    /* The kernel forgets a connection that has closed. */
    reading->kernel_bytes = stats_counter(stats, "kernel_sent_bytes_total", NULL) +
                            (double)trial->venue.departed_traffic.received_bytes;
    return true;
}

static bool populate(struct trial *trial, struct failure *failure)
{
    struct venue *venue = &trial->venue;
    if (venue->study->trace)
        trial->tracer = tracer_create(venue);
    bool joined =
        trial->tracer ? tracer_direct(trial->tracer, failure) : troupe_join(venue, failure);
    return joined && troupe_spread(venue, failure) && gauges_start(&trial->gauges, failure);
}

static void record_movement(struct trial *trial)
{
    const struct venue *venue = &trial->venue;
    for (size_t i = 0; i < arrlenu(venue->entities); i++)
        trial->outcome->movement_hash = XXH3_64bits_withSeed(
            &venue->entities[i].position, sizeof(struct vec2), trial->outcome->movement_hash);
    if (trial->log)
        log_writer_add(trial->log, venue->truth);
}

static bool play(struct trial *trial, uint32_t ticks, bool is_measuring, struct failure *failure)
{
    for (uint32_t i = 0; i < ticks; i++) {
        if (!trial->tracer)
            troupe_think(&trial->venue);
        else if (!tracer_direct(trial->tracer, failure))
            return false;
        if (!venue_tick(&trial->venue, failure))
            return false;
        if (is_measuring)
            record_movement(trial);
        if (!gauges_read(&trial->gauges, is_measuring, failure))
            return false;
        trial->outcome->ticks_done++;
    }
    return true;
}

static void work_out_rates(struct trial *trial, const struct reading *start,
                           const struct reading *end)
{
    const struct study *study = trial->venue.study;
    struct outcome *outcome = trial->outcome;
    double client_s = (double)trial->gauges.client_ticks / study->tick_hz;
    const struct client_traffic *from = &start->traffic, *to = &end->traffic;
    outcome->down.payload = (double)(to->received_bytes - from->received_bytes) / client_s;
    outcome->down.wire = (double)(to->received_wire_bytes - from->received_wire_bytes) / client_s;
    outcome->up.payload = (double)(to->sent_bytes - from->sent_bytes) / client_s;
    outcome->up.wire = (double)(to->sent_wire_bytes - from->sent_wire_bytes) / client_s;
    for (size_t i = 0; i < BYTE_KIND_COUNT; i++)
        outcome->bytes_by_kind[i] = (end->bytes_by_kind[i] - start->bytes_by_kind[i]) / client_s;
    outcome->server_cpu_ms_per_tick = (end->cpu_s - start->cpu_s) * 1000 / study->ticks;
}

static bool counts_agree(struct outcome *outcome, const struct reading *end,
                         struct failure *failure)
{
    double by_kind = 0;
    for (size_t i = 0; i < BYTE_KIND_COUNT; i++)
        by_kind += end->bytes_by_kind[i];
    outcome->client_bytes = end->traffic.received_bytes;
    outcome->server_bytes = (uint64_t)end->server_bytes;
    outcome->kernel_bytes = (uint64_t)end->kernel_bytes;
    double read = (double)outcome->client_bytes;
    return (read == end->server_bytes && read == end->kernel_bytes && read == by_kind) ||
           failed(failure,
                  "the clients read %.0f bytes, but the server counts %.0f sent (%.0f by kind), "
                  "and the kernel %.0f",
                  read, end->server_bytes, by_kind, end->kernel_bytes);
}

static bool measure(struct trial *trial, struct failure *failure)
{
    const struct study *study = trial->venue.study;
    struct reading start, end;
    if (!populate(trial, failure) || !play(trial, study->warm_up_ticks, false, failure) ||
        !take_reading(trial, &start, failure) || !play(trial, study->ticks, true, failure) ||
        !take_reading(trial, &end, failure))
        return false;
    if (!trial->gauges.client_ticks)
        return failed(failure, "no client was present in the measured ticks");
    work_out_rates(trial, &start, &end);
    return counts_agree(trial->outcome, &end, failure);
}

static bool open_log(struct trial *trial, const struct mode *mode, struct failure *failure)
{
    const struct study *study = trial->venue.study;
    const struct run *run = trial->venue.run;
    if (!study->written_trace_path || run != study->runs || mode != study->modes[0])
        return true;
    trial->log = log_writer_open(study->written_trace_path, NULL, failure);
    return trial->log != NULL;
}

bool trial_run(const struct study *study, const struct run *run, const struct mode *mode,
               struct outcome *outcome)
{
    struct trial trial = {.outcome = outcome};
    trial.gauges = (struct gauges){.venue = &trial.venue, .outcome = outcome};
    struct failure failure, log_failure;
    bool measured = venue_open(&trial.venue, study, run, mode, &failure) &&
                    open_log(&trial, mode, &failure) && measure(&trial, &failure);
    bool logged = log_writer_close(trial.log, &log_failure);
    if (!measured || !logged)
        log_error("%s in %s: %s", run_name(run), mode->name,
                  measured ? log_failure.text : failure.text);
    gauges_finish(&trial.gauges);
    tracer_destroy(trial.tracer);
    return venue_close(&trial.venue) && measured && logged;
}
