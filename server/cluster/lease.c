#include "lease.h"

#include <poll.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <common/worker.h>

#include "instance_table.h"
#include "placement.h"

static const uint64_t LATE_AFTER_NS = 2 * NS_PER_S;
static const uint64_t RETRY_INTERVAL_NS = 200 * NS_PER_MS;

/* Time to finish a tick and say goodbye, before another node may take over. */
static const uint64_t MARGIN_NS = 500 * NS_PER_MS;

struct lease {
    struct worker worker;
    const struct content *content;
    uint32_t lease_s;

    /* The thread's. */
    struct sql *sql;
    bool failure_was_logged;

    /* Under the worker's lock. */
    struct node_report report;
    struct node_view *view;
    uint64_t renewed_at_ns; /* when the last good renewal began: before the database's now() */
    uint64_t statement_count;
    bool is_wanted, is_stopping, was_removed, is_lost, is_failing;
    struct failure failure;
};

uint64_t lease_round_ns(uint32_t lease_s)
{
    return lease_s < 10 ? lease_s * NS_PER_S / 10 : NS_PER_S;
}

/* ---- The thread ---- */

static bool renew(struct lease *lease, struct node_report report, struct failure *failure)
{
    uint64_t began_ns = monotonic_ns();
    if (report.is_draining)
        instance_table_leave(lease->sql);
    bool has_row =
        node_table_renew(lease->sql, lease->lease_s, lease->content->scene_count, report);
    if (!sql_finish(lease->sql, failure))
        return false;
    worker_lock(&lease->worker);
    lease->was_removed = !has_row;
    if (has_row)
        lease->renewed_at_ns = began_ns;
    worker_unlock(&lease->worker);
    return has_row || failed(failure, "another node has found it ended");
}

static bool has_expired_node(const struct node_view *view)
{
    for (size_t i = 0; i < arrlenu(view->nodes); i++)
        if (view->nodes[i].has_expired)
            return true;
    return false;
}

/* Any node may place a free scene, and the first to do so wins. Only its host moves one. Returns
 * whether it tried either. */
static bool place_scenes(struct lease *lease, struct node_view *view)
{
    bool has_tried = false;
    for (size_t i = 0; i < view->scene_count; i++) {
        int64_t host_id = view->host_ids[i];
        if (lease->content->scenes[i].is_instanced || (host_id && host_id != lease->sql->node_id))
            continue;
        int64_t chosen_id = placement_choose(view, i);
        if (chosen_id && chosen_id != host_id) {
            node_table_place_scene(lease->sql, lease->content->scenes[i].name, chosen_id);
            view->host_ids[i] = chosen_id;
            has_tried = true;
        }
    }
    return has_tried;
}

static struct node_view *read_again(struct lease *lease, struct node_view *view)
{
    node_view_free(view);
    return node_table_read(lease->sql, lease->content);
}

static bool look_and_place(struct lease *lease, struct failure *failure)
{
    struct node_view *view = node_table_read(lease->sql, lease->content);
    if (has_expired_node(view)) {
        node_table_remove_expired(lease->sql);
        view = read_again(lease, view);
    }
    if (place_scenes(lease, view)) {
        view = read_again(lease, view);
        view->is_our_doing = true;
    }
    if (!sql_finish(lease->sql, failure)) {
        node_view_free(view);
        return false;
    }
    worker_lock(&lease->worker);
    node_view_free(lease->view);
    lease->view = view;
    worker_unlock(&lease->worker);
    return true;
}

static void do_round(struct lease *lease, struct node_report report)
{
    struct failure failure;
    bool is_renewed = renew(lease, report, &failure);
    if (!is_renewed && !lease->failure_was_logged)
        log_warning("cannot renew this node's lease: %s", failure.text);
    else if (is_renewed && lease->failure_was_logged)
        log_info("this node's lease is renewed again");
    lease->failure_was_logged = !is_renewed;

    bool succeeded = is_renewed && look_and_place(lease, &failure);
    worker_lock(&lease->worker);
    lease->statement_count = lease->sql->statement_count;
    lease->is_failing = !succeeded;
    if (!succeeded)
        lease->failure = failure;
    worker_unlock(&lease->worker);
}

static void *run_rounds(void *argument)
{
    struct lease *lease = argument;
    worker_lock(&lease->worker);
    while (!lease->is_stopping) {
        uint64_t due_ns = monotonic_ns() +
                          (lease->is_failing ? RETRY_INTERVAL_NS : lease_round_ns(lease->lease_s));
        while (!lease->is_wanted && !lease->is_stopping && monotonic_ns() < due_ns)
            worker_wait_until(&lease->worker, due_ns);
        lease->is_wanted = false;
        struct node_report report = lease->report;
        report.occupied_scenes = copy_bytes(report.occupied_scenes, lease->content->scene_count);
        worker_unlock(&lease->worker);
        do_round(lease, report);
        free(report.occupied_scenes);
        worker_lock(&lease->worker);
    }
    worker_unlock(&lease->worker);
    return NULL;
}

/* ---- The tick thread ---- */

/* The name may be that of our own last run, which crashed. If so, its lease stands still. */
static bool join(struct sql *sql, const struct node_entry *entry, uint64_t *joined_at_ns,
                 struct failure *failure)
{
    for (int64_t first_end_ms = 0, end_ms;; poll(NULL, 0, 200)) {
        *joined_at_ns = monotonic_ns();
        enum join_outcome outcome = node_table_join(sql, entry, &end_ms, failure);
        if (outcome != JOIN_NAME_IN_USE)
            return outcome == JOIN_DONE;
        if (first_end_ms && end_ms != first_end_ms)
            return failed(failure, "a node called %s is in the cluster already", entry->name);
        if (!first_end_ms)
            log_info("waiting for the lease of an earlier node called %s to end", entry->name);
        first_end_ms = end_ms;
    }
}

struct lease *lease_start(struct sql *sql, const struct content *content,
                          const struct node_entry *entry, struct failure *failure)
{
    struct lease joined = {.content = content,
                           .lease_s = entry->lease_s,
                           .sql = sql,
                           .report.scripts_hash = entry->scripts_hash,
                           .is_wanted = true};
    if (!join(sql, entry, &joined.renewed_at_ns, failure)) {
        sql_close(sql);
        return NULL;
    }
    struct lease *lease = copy_bytes(&joined, sizeof joined);
    lease->report.occupied_scenes = allocate_zeroed(content->scene_count, 1);
    worker_start(&lease->worker, run_rounds, lease);
    return lease;
}

void lease_stop(struct lease *lease)
{
    worker_lock(&lease->worker);
    lease->is_stopping = true;
    worker_unlock_and_notify(&lease->worker);
    worker_join(&lease->worker);

    node_table_leave(lease->sql);
    sql_finish(lease->sql, &(struct failure){0}); /* or else the lease runs out */
    sql_close(lease->sql);
    node_view_free(lease->view);
    free(lease->report.occupied_scenes);
    free(lease);
}

bool lease_holds(struct lease *lease, struct failure *failure)
{
    worker_lock(&lease->worker);
    uint64_t age_ns = monotonic_ns() - lease->renewed_at_ns;
    lease->is_lost |= lease->was_removed || age_ns + MARGIN_NS >= lease->lease_s * NS_PER_S;
    bool holds = !lease->is_lost || failed(failure, "its last renewal was %.1f s ago%s%s",
                                           ns_to_s(age_ns), lease->is_failing ? ": " : "",
                                           lease->is_failing ? lease->failure.text : "");
    worker_unlock(&lease->worker);
    return holds;
}

bool lease_is_healthy(struct lease *lease, struct failure *failure)
{
    worker_lock(&lease->worker);
    uint64_t age_ns = monotonic_ns() - lease->renewed_at_ns;
    bool healthy = true;
    if (lease->is_failing)
        healthy = failed(failure, "cannot renew this node's lease: %s", lease->failure.text);
    else if (age_ns > LATE_AFTER_NS)
        healthy = failed(failure, "PostgreSQL has not answered for %.0f s", ns_to_s(age_ns));
    worker_unlock(&lease->worker);
    return healthy;
}

uint64_t lease_statement_count(struct lease *lease)
{
    worker_lock(&lease->worker);
    uint64_t count = lease->statement_count;
    worker_unlock(&lease->worker);
    return count;
}

void lease_set_report(struct lease *lease, struct node_report report)
{
    worker_lock(&lease->worker);
    report.occupied_scenes =
        memcpy(lease->report.occupied_scenes, report.occupied_scenes, lease->content->scene_count);
    lease->report = report;
    worker_unlock(&lease->worker);
}

void lease_look_again(struct lease *lease)
{
    worker_lock(&lease->worker);
    lease->is_wanted = true;
    worker_unlock_and_notify(&lease->worker);
}

struct node_view *lease_take_view(struct lease *lease)
{
    worker_lock(&lease->worker);
    struct node_view *view = lease->view;
    lease->view = NULL;
    worker_unlock(&lease->worker);
    return view;
}
