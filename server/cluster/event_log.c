#include "event_log.h"

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/worker.h>
#include <proto/framing.h>

#include "group_rules.h"
#include "instance_table.h"

/* The bus's hints make it sooner. */
static const uint64_t READ_INTERVAL_NS = NS_PER_S;
static const uint64_t SWEEP_INTERVAL_NS = 60 * NS_PER_S;
static const uint64_t MAX_ROUND_NS = 100 * NS_PER_MS;

enum {
    MAX_WAITING_REQUESTS = 4096
};

struct event_log {
    struct worker worker;
    int64_t node_id;

    /* The thread's. */
    struct sql *sql;
    uint8_t *taken; /* framed requests, of which `done_bytes` are done */
    size_t done_bytes;
    struct group_work attempt; /* at the next request, kept while its outcome is in doubt */
    int64_t last_event_id;
    uint64_t read_at_ns, sweep_at_ns;
    struct log_limit failure_log;

    /* Under the worker's lock. */
    uint8_t *requests, *events;
    struct event_log_status status;
    bool has_written;
    bool is_wanted;      /* a read */
    uint64_t stop_by_ns; /* 0 until it is stopping */
};

/* ---- The thread ---- */

static void write_event(struct group_work *work, const Sl__ClusterEvent *event)
{
    group_emit(work, EVERY_NODE, event);
    sql_wait(work->sql); /* as group_work_find_out() requires */
}

static void place_instance(struct group_work *work, Sl__InstancePlace *place)
{
    place->node_id = instance_table_place(work->sql, place);
    Sl__ClusterEvent answer = SL__CLUSTER_EVENT__INIT;
    answer.body_case = SL__CLUSTER_EVENT__BODY_INSTANCE;
    answer.instance = place;
    group_emit(work, THIS_NODE, &answer);
}

static bool attempt_request(struct event_log *log, struct bytes packed, struct failure *failure)
{
    Sl__ClusterRequest *request = sl__cluster_request__unpack(NULL, packed.size, packed.data);
    if (!request)
        abort_out_of_memory();
    struct group_work *work = &log->attempt;
    group_work_clear(work);
    *work = (struct group_work){.sql = log->sql, .player_name = request->player_name};
    if (request->body_case == SL__CLUSTER_REQUEST__BODY_EVENT)
        write_event(work, request->event);
    else if (request->body_case == SL__CLUSTER_REQUEST__BODY_INSTANCE)
        place_instance(work, request->instance);
    else if (request->body_case == SL__CLUSTER_REQUEST__BODY_OPEN_INSTANCES)
        instance_table_sweep(log->sql, request->open_instances);
    else
        group_rules_apply(work, request->command);
    sl__cluster_request__free_unpacked(request, NULL);
    return group_work_finish(work, failure);
}

static bool carry_out(struct event_log *log, struct bytes packed, struct failure *failure)
{
    struct group_work *work = &log->attempt;
    /* One that writes no event changes nothing when it is done twice. */
    bool was_committed = false;
    if (work->first_event && !group_work_find_out(work, &was_committed, failure))
        return false;
    if (!was_committed && !attempt_request(log, packed, failure))
        return false;

    worker_lock(&log->worker);
    append_bytes(&log->events, work->own_events, arrlenu(work->own_events));
    log->has_written |= work->first_event != NULL;
    log->is_wanted |= work->first_event != NULL;
    log->status.waiting_count--;
    worker_unlock(&log->worker);
    group_work_clear(work);
    return true;
}

/* A long queue is done over several rounds, so that events keep coming in. */
static bool carry_out_some(struct event_log *log, struct failure *failure)
{
    uint64_t end_ns = monotonic_ns() + MAX_ROUND_NS;
    while (log->done_bytes < arrlenu(log->taken) && monotonic_ns() < end_ns) {
        struct bytes rest = {log->taken + log->done_bytes, arrlenu(log->taken) - log->done_bytes};
        struct bytes packed;
        frame_take(&rest, SIZE_MAX, &packed);
        if (!carry_out(log, packed, failure))
            return false;
        log->done_bytes = arrlenu(log->taken) - rest.size;
    }
    return true;
}

static void keep_event(void *context, const struct sql_value *row)
{
    struct event_log *log = context;
    log->last_event_id = row[0].integer;
    Sl__ClusterEvent heading = SL__CLUSTER_EVENT__INIT;
    heading.body_case = SL__CLUSTER_EVENT__BODY_NEXT_ID;
    heading.next_id = log->last_event_id;
    worker_lock(&log->worker);
    frame_append(&log->events, &heading.base);
    append_bytes(&log->events, row[1].blob.data, row[1].blob.size);
    worker_unlock(&log->worker);
}

static bool read_events(struct event_log *log, struct failure *failure)
{
    static const char READ[] = "SELECT id, body FROM events WHERE id > $1 ORDER BY id";
    /* Far longer than any lease, so every node that is alive has read them. */
    static const char SWEEP[] = "DELETE FROM events WHERE written_at < now() - interval '10 min'";
    worker_lock(&log->worker);
    bool is_due = log->is_wanted || monotonic_ns() >= log->read_at_ns;
    log->is_wanted = false;
    worker_unlock(&log->worker);
    if (!is_due)
        return true;
    log->read_at_ns = monotonic_ns() + READ_INTERVAL_NS;
    sql_send(log->sql, &(struct sql_statement){READ, SQL_VALUES(sql_integer(log->last_event_id)),
                                               keep_event, log});
    if (monotonic_ns() >= log->sweep_at_ns) {
        sql_send(log->sql, &(struct sql_statement){.text = SWEEP});
        log->sweep_at_ns = monotonic_ns() + SWEEP_INTERVAL_NS;
    }
    return sql_finish(log->sql, failure);
}

static bool has_work(const struct event_log *log)
{
    return !log->status.is_failing && (log->is_wanted || log->status.waiting_count > 0);
}

/* Called with the lock held. False when it is time to stop. */
static bool begin_round(struct event_log *log)
{
    while (!has_work(log) && !log->stop_by_ns && monotonic_ns() < log->read_at_ns)
        worker_wait_until(&log->worker, log->read_at_ns);
    if (log->done_bytes == arrlenu(log->taken)) {
        arrfree(log->taken);
        log->taken = log->requests;
        log->requests = NULL;
        log->done_bytes = 0;
    }
    return !log->stop_by_ns || (has_work(log) && monotonic_ns() < log->stop_by_ns);
}

static void *run_rounds(void *argument)
{
    struct event_log *log = argument;
    worker_lock(&log->worker);
    while (begin_round(log)) {
        worker_unlock(&log->worker);
        struct failure failure;
        bool succeeded = carry_out_some(log, &failure);
        succeeded &= read_events(log, &failure);
        if (!succeeded)
            log_limited_warning(&log->failure_log, "changes to groups wait: %s", failure.text);
        worker_lock(&log->worker);
        log->status.is_failing = !succeeded;
        if (!succeeded)
            failed(&log->status.failure, "changes to groups wait: %s", failure.text);
        log->status.statement_count = log->sql->statement_count;
    }
    worker_unlock(&log->worker);
    return NULL;
}

/* ---- The tick thread ---- */

struct event_log *event_log_start(struct sql *sql, const Sl__Guilds *guilds, int64_t *last_event_id,
                                  struct failure *failure)
{
    static const struct sql_statement LAST_ID = {.text = "SELECT max(id) FROM events"};
    struct group_work work = {.sql = sql};
    sql_send(sql, &(struct sql_statement){.text = "SET lock_timeout = 10000"});
    group_work_take_turn(&work);
    sql_send(sql, &(struct sql_statement){.text = "SET lock_timeout = 1000"});
    /* A lone server or an import may have made them. */
    for (size_t i = 0; i < guilds->n_guilds; i++)
        group_rules_note_guild(sql, guilds->guilds[i]->name);
    *last_event_id = sql_ask_integer(sql, LAST_ID);
    if (!sql_commit(sql, failure)) {
        sql_close(sql);
        return NULL;
    }
    struct event_log *log = allocate_zeroed(1, sizeof *log);
    log->sql = sql;
    log->node_id = sql->node_id;
    log->last_event_id = *last_event_id;
    worker_start(&log->worker, run_rounds, log);
    return log;
}

void event_log_stop(struct event_log *log)
{
    worker_lock(&log->worker);
    log->stop_by_ns = monotonic_ns() + NS_PER_S;
    worker_unlock_and_notify(&log->worker);
    worker_join(&log->worker);
    sql_close(log->sql);
    group_work_clear(&log->attempt);
    arrfree(log->taken);
    arrfree(log->requests);
    arrfree(log->events);
    free(log);
}

void event_log_request(struct event_log *log, const Sl__ClusterRequest *request)
{
    worker_lock(&log->worker);
    frame_append(&log->requests, &request->base);
    log->status.waiting_count++;
    worker_unlock_and_notify(&log->worker);
}

void event_log_share(struct event_log *log, Sl__ClusterEvent *event)
{
    event->done_by_node_id = log->node_id;
    Sl__ClusterRequest request = SL__CLUSTER_REQUEST__INIT;
    request.body_case = SL__CLUSTER_REQUEST__BODY_EVENT;
    request.event = event;
    event_log_request(log, &request);
}

bool event_log_is_backed_up(struct event_log *log)
{
    worker_lock(&log->worker);
    bool is_backed_up = log->status.waiting_count >= MAX_WAITING_REQUESTS;
    worker_unlock(&log->worker);
    return is_backed_up;
}

void event_log_look_again(struct event_log *log)
{
    worker_lock(&log->worker);
    log->is_wanted = true;
    worker_unlock_and_notify(&log->worker);
}

uint8_t *event_log_take(struct event_log *log, bool *has_written)
{
    worker_lock(&log->worker);
    uint8_t *events = log->events;
    *has_written = log->has_written;
    log->events = NULL;
    log->has_written = false;
    worker_unlock(&log->worker);
    return events;
}

struct event_log_status event_log_status(struct event_log *log)
{
    worker_lock(&log->worker);
    struct event_log_status status = log->status;
    worker_unlock(&log->worker);
    return status;
}
