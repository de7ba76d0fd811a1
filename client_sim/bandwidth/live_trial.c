#include "live_trial.h"

#include <bots/audit.h>
#include <bots/log_writer.h>
#include <common/array.h>
#include <common/counters.h>

#include "lockstep_bots.h"
#include "trace.h"

enum {
    AUDITS_PER_TICK = 4
};

struct trial {
    struct trial_server server;
    struct audit audit;
    struct tracer *tracer;  /* NULL for bots */
    struct log_writer *log; /* NULL unless this trial writes the trace */
    struct outcome *outcome;
};

/* As counters_json() gives them. NULL on a failure. */
static json_t *read_counters(struct trial *trial, struct failure *failure)
{
    const Sl__Stats *stats = control_link_stats(trial->server.testbed.link, failure);
    if (!stats)
        return NULL;
    struct counter *counters = NULL;
    for (size_t i = 0; i < stats->n_counters; i++) {
        const Sl__Stats__Counter *row = stats->counters[i];
        if (*row->label)
            counter_add_labelled(&counters, row->name, "", "", row->label, row->value);
        else
            counter_add(&counters, row->name, "", row->value);
    }
    json_t *json = counters_json(counters);
    arrfree(counters);
    return json;
}

static double counter_in(const json_t *counters, const char *name)
{
    return json_number_value(json_object_get(counters, name));
}

/* Notes whom each mirror has yet to learn of, which only a budget makes take any time. */
static bool start_watching(struct trial *trial, struct failure *failure)
{
    struct trial_server *server = &trial->server;
    for (size_t i = 0; i < arrlenu(server->players); i++) {
        struct viewer *viewer = server->players[i]->viewer;
        /* Spreading out on a map takes several ticks, whose bytes belong to no one second. */
        for (uint32_t tick = 0; server->snapshot.tick > 1 && tick < server->study->tick_hz; tick++)
            viewer->received_by_tick[tick] = viewer->traffic.received_bytes;
        if (!viewer->decodes || !server->study->budget_bytes_s)
            continue;
        const Sl__Truth__Entity *owner =
            trial_server_ask_interests(server, server->players[i], failure);
        if (!owner)
            return false;
        for (size_t seen = 0; seen < owner->n_interests; seen++)
            arrput(viewer->unlearnt_ids, owner->interests[seen]->id);
    }
    meters_read(server->meters, &server->snapshot, false);
    return true;
}

static bool populate(struct trial *trial, struct failure *failure)
{
    struct trial_server *server = &trial->server;
    if (server->study->trace)
        trial->tracer = tracer_create(server);
    bool joined =
        trial->tracer ? tracer_direct(trial->tracer, failure) : lockstep_bots_join(server, failure);
    return joined && lockstep_bots_place(server, failure) && start_watching(trial, failure);
}

/* Errors are measured for whoever a mirror holds; this checks that it holds the right ones. */
static bool audit_next_players(struct trial *trial, struct failure *failure)
{
    struct trial_server *server = &trial->server;
    size_t count = arrlenu(server->players), audited = 0;
    for (size_t i = 0; i < count && audited < AUDITS_PER_TICK; i++) {
        const struct lab_client *player = server->players[trial->audit.next_bot++ % count];
        if (!player->viewer->decodes)
            continue;
        const Sl__Truth__Entity *owner = trial_server_ask_interests(server, player, failure);
        if (!owner)
            return false;
        audit_mirror(&trial->audit, player->viewer->mirror, owner, server->snapshot.tick);
        audited++;
    }
    return true;
}

static bool play(struct trial *trial, uint32_t ticks, bool is_measuring, struct failure *failure)
{
    struct trial_server *server = &trial->server;
    for (uint32_t i = 0; i < ticks; i++) {
        if (!trial->tracer)
            lockstep_bots_think(server);
        else if (!tracer_direct(trial->tracer, failure))
            return false;
        if (!trial_server_tick(server, failure))
            return false;
        if (is_measuring && trial->log)
            log_writer_add(trial->log, server->truth);
        meters_read(server->meters, &server->snapshot, is_measuring);
        if (is_measuring && !audit_next_players(trial, failure))
            return false;
        trial->outcome->ticks_done++;
    }
    return true;
}

static bool reconcile(struct trial *trial, const json_t *before, const json_t *after,
                      struct failure *failure)
{
    const struct trial_server *server = &trial->server;
    struct outcome *outcome = trial->outcome;
    if (meters_client_s(server->meters) == 0)
        return failed(failure, "no client was present in the measured ticks");
    double cpu_s = counter_in(after, "process_cpu_seconds_total") -
                   counter_in(before, "process_cpu_seconds_total");
    outcome->server_cpu_ms_per_tick = cpu_s * 1000 / server->study->ticks;

    double by_kind = meters_split_bytes(server->meters, before, after);
    outcome->client_bytes = server->departed_bytes;
    for (size_t i = 0; i < arrlenu(server->players); i++)
        outcome->client_bytes += server->players[i]->viewer->traffic.received_bytes;
    outcome->server_bytes = (uint64_t)counter_in(after, "sent_bytes_total");
    /* The kernel forgets a connection that has closed. */
    outcome->kernel_bytes =
        (uint64_t)counter_in(after, "kernel_sent_bytes_total") + server->departed_bytes;
    uint64_t read = outcome->client_bytes;
    return (read == outcome->server_bytes && read == outcome->kernel_bytes &&
            (double)read == by_kind) ||
           failed(failure,
                  "the clients read %.0f bytes, but the server counts %.0f sent (%.0f by kind), "
                  "and the kernel %.0f",
                  (double)read, (double)outcome->server_bytes, by_kind,
                  (double)outcome->kernel_bytes);
}

static bool measure(struct trial *trial, struct failure *failure)
{
    const struct study *study = trial->server.study;
    if (!populate(trial, failure) || !play(trial, study->warm_up_ticks, false, failure))
        return false;
    json_t *before = read_counters(trial, failure);
    json_t *after =
        before && play(trial, study->ticks, true, failure) ? read_counters(trial, failure) : NULL;
    bool measured = after && reconcile(trial, before, after, failure);
    json_decref(before);
    json_decref(after);
    return measured;
}

static bool open_log(struct trial *trial, const struct mode *mode, struct failure *failure)
{
    const struct study *study = trial->server.study;
    if (!study->written_trace_path || trial->server.run != study->runs || mode != study->modes[0])
        return true;
    trial->log = log_writer_open(study->written_trace_path, NULL, failure);
    return trial->log != NULL;
}

bool live_trial_run(const struct study *study, const struct run *run, const struct mode *mode,
                    struct outcome *outcome, struct failure *failure)
{
    struct trial trial = {.outcome = outcome};
    bool measured = trial_server_open(&trial.server, study, run, mode, outcome, failure) &&
                    open_log(&trial, mode, failure) && measure(&trial, failure);
    bool logged = log_writer_close(trial.log, measured ? failure : &(struct failure){""});
    tracer_destroy(trial.tracer);
    bool stopped = trial_server_close(&trial.server);
    outcome->audits = trial.audit.mirrors;
    outcome->violations += trial.audit.faults;
    return measured && logged && (stopped || failed(failure, "the server did not stop cleanly"));
}
