#include "node_table.h"

#include <stdio.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>

/* ---- Leases ---- */

#define LEASE_END(seconds) "now() + make_interval(secs => " seconds ")"

static void log_removal(void *context, const struct sql_value *row)
{
    (void)context;
    log_warning("the lease of node %s has ended, so its scenes and players are free", row[0].text);
}

void node_table_remove_expired(struct sql *sql)
{
    /* A node that hangs in mid-transaction would keep its players' rows locked. */
    static const char END_SESSIONS[] =
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity, nodes"
        " WHERE datname = current_database() AND usename = current_user"
        " AND application_name = 'sightline node ' || nodes.id AND lease_until < now()";
    static const char REMOVE[] = "DELETE FROM nodes WHERE lease_until < now() RETURNING name";
    sql_send(sql, &(struct sql_statement){.text = END_SESSIONS});
    sql_send(sql, &(struct sql_statement){REMOVE, .on_row = log_removal});
}

bool node_table_renew(struct sql *sql, uint32_t lease_s, size_t scene_count,
                      struct node_report report)
{
    static const char RENEW[] =
        "UPDATE nodes SET player_count = $3, is_draining = $4, scripts_hash = $5,"
        " occupied_scenes = $6, lease_until = " LEASE_END("$2") " WHERE id = $1 RETURNING id";
    return sql_ask_integer(
        sql, (struct sql_statement){.text = RENEW,
                                    SQL_VALUES(sql_integer(sql->node_id), sql_integer(lease_s),
                                               sql_integer(report.player_count),
                                               sql_integer(report.is_draining),
                                               sql_integer((int64_t)report.scripts_hash),
                                               sql_blob(report.occupied_scenes, scene_count))});
}

void node_table_leave(struct sql *sql)
{
    sql_send(sql, &(struct sql_statement){.text = "DELETE FROM nodes WHERE id = $1",
                                          SQL_VALUES(sql_integer(sql->node_id))});
}

/* ---- Joining ---- */

struct vetting {
    const struct node_entry *entry;
    enum join_outcome outcome;
    int64_t lease_end_ms;
    struct failure *failure;
};

static void vet_against(void *context, const struct sql_value *row)
{
    struct vetting *vetting = context;
    const struct node_entry *entry = vetting->entry;
    bool has_other_tables = (uint64_t)row[1].integer != entry->tables_hash;
    if (strcmp(row[0].text, entry->name) == 0) {
        vetting->lease_end_ms = row[3].integer;
        if (vetting->outcome == JOIN_DONE)
            vetting->outcome = JOIN_NAME_IN_USE;
    } else if (has_other_tables || (uint64_t)row[2].integer != entry->scripts_hash) {
        vetting->outcome = JOIN_REFUSED;
        failed(vetting->failure, "node %s has other %s than node %s, which is in the cluster",
               entry->name, has_other_tables ? "tables or maps" : "scripts", row[0].text);
    }
}

enum join_outcome node_table_join(struct sql *sql, const struct node_entry *entry,
                                  int64_t *lease_end_ms, struct failure *failure)
{
    static const char TAKE_TURN[] = "SELECT pg_advisory_xact_lock(1397181518, 1)";
    static const char LIST[] = "SELECT name, tables_hash, scripts_hash,"
                               " CAST(extract(epoch FROM lease_until) * 1000 AS bigint) FROM nodes";
    static const char ADD[] =
        "INSERT INTO nodes (id, name, game_address, web_address, preferred_scenes, tables_hash,"
        " scripts_hash, lease_until, settled_at)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, " LEASE_END("$8") ", " LEASE_END("$8") ")";

    struct vetting vetting = {entry, JOIN_DONE, 0, failure};
    sql_begin(sql);
    sql_send(sql, &(struct sql_statement){.text = "SET LOCAL lock_timeout = 10000"});
    sql_send(sql, &(struct sql_statement){.text = TAKE_TURN});
    node_table_remove_expired(sql);
    sql_send(sql, &(struct sql_statement){LIST, .on_row = vet_against, .context = &vetting});
    sql_wait(sql);
    if (vetting.outcome == JOIN_DONE)
        sql_send(sql, &(struct sql_statement){
                          .text = ADD,
                          SQL_VALUES(sql_integer(sql->node_id), sql_text(entry->name),
                                     sql_text(entry->address.game), sql_text(entry->address.web),
                                     sql_text(entry->preferred_scenes),
                                     sql_integer((int64_t)entry->tables_hash),
                                     sql_integer((int64_t)entry->scripts_hash),
                                     sql_integer(entry->lease_s))});
    *lease_end_ms = vetting.lease_end_ms;
    return sql_commit(sql, failure) ? vetting.outcome : JOIN_REFUSED;
}

/* ---- Reading and placing ---- */

struct reading {
    const struct content *content;
    struct node_view *view;
};

static bool *read_preferences(const struct content *content, const char *list)
{
    if (!*list)
        return NULL;
    bool *prefers = allocate_zeroed(content->scene_count, sizeof *prefers);
    char *copy = copy_text(list), *rest = copy;
    for (const char *name; (name = strsep(&rest, ","));) {
        const struct scene_plan *plan = content_find_scene(content, name);
        if (plan)
            prefers[plan - content->scenes] = true;
    }
    free(copy);
    return prefers;
}

static void read_node(void *context, const struct sql_value *row)
{
    struct reading *reading = context;
    struct node node = {.id = row[0].integer,
                        .prefers = read_preferences(reading->content, row[4].text),
                        .player_count = (uint32_t)row[5].integer,
                        .is_draining = row[6].integer,
                        .is_settled = row[7].integer,
                        .has_expired = row[8].integer};
    node.occupied = allocate_zeroed(reading->view->scene_count, sizeof *node.occupied);
    if (row[9].blob.size == reading->view->scene_count)
        memcpy(node.occupied, row[9].blob.data, row[9].blob.size);
    snprintf(node.name, sizeof node.name, "%s", row[1].text);
    snprintf(node.address.game, sizeof node.address.game, "%s", row[2].text);
    snprintf(node.address.web, sizeof node.address.web, "%s", row[3].text);
    arrput(reading->view->nodes, node);
}

static void read_scene(void *context, const struct sql_value *row)
{
    struct reading *reading = context;
    const struct scene_plan *plan = content_find_scene(reading->content, row[0].text);
    if (plan)
        reading->view->host_ids[plan - reading->content->scenes] = row[1].integer;
}

struct node_view *node_table_read(struct sql *sql, const struct content *content)
{
    static const char SCENES[] = "SELECT name, node_id FROM scenes";
    static const char NODES[] =
        "SELECT id, name, game_address, web_address, preferred_scenes, player_count, is_draining,"
        " settled_at < now(), lease_until < now(), occupied_scenes FROM nodes ORDER BY id";
    struct reading reading = {content, node_view_create(content->scene_count)};
    reading.view->read_at_ns = monotonic_ns();
    /* In this order, a host is missing from the nodes only if it has gone. */
    sql_send(sql, &(struct sql_statement){SCENES, .on_row = read_scene, .context = &reading});
    sql_send(sql, &(struct sql_statement){NODES, .on_row = read_node, .context = &reading});
    sql_wait(sql);
    return reading.view;
}

void node_table_place_scene(struct sql *sql, const char *scene_name, int64_t node_id)
{
    static const char PLACE[] =
        "INSERT INTO scenes SELECT $1, id FROM nodes WHERE id = $2"
        " ON CONFLICT (name) DO UPDATE SET node_id = $2 WHERE scenes.node_id = $3";
    sql_send(sql, &(struct sql_statement){.text = PLACE,
                                          SQL_VALUES(sql_text(scene_name), sql_integer(node_id),
                                                     sql_integer(sql->node_id))});
}
