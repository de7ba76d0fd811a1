#include "postgres_session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "postgres_calls.h"
#include "postgres_schema.h"

/* Both ends notice a dead link within about 10 s. That frees the lock of a server that has lost
 * power, and stops our thread from waiting for ever. What the URL says comes last, and wins. */
static const char *const OPTION_NAMES[] = {
    "connect_timeout",           "keepalives_idle", "keepalives_interval", "tcp_user_timeout",
    "fallback_application_name", "dbname",          "client_encoding",     NULL};
static const char SETTINGS[] =
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 1; SET tcp_user_timeout = 10000;"
    "SET lock_timeout = 1000; SET extra_float_digits = 1;"
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off'";

/* The session holds it until it ends. It waits for `lock_timeout`, since the session of a server
 * that has just stopped takes a moment to go. The number is "SGLN". */
static const char TAKE_LOCK[] = "SELECT pg_advisory_lock(1397181518)";
static const char SHARE_LOCK[] = "SELECT pg_advisory_lock_shared(1397181518)";
static const char LOCK_NOT_AVAILABLE[] = "55P03";

/* libpq's own complaints quote the URL, or the part of a password that it took for a host. */
static bool check_url(const char *url, struct failure *failure)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_clear = options;
    for (const PQconninfoOption *at = options; at && at->keyword; at++) {
        bool is_address = strcmp(at->keyword, "host") == 0 || strcmp(at->keyword, "port") == 0 ||
                          strcmp(at->keyword, "dbname") == 0;
        if (is_address && at->val && strchr(at->val, '@'))
            is_clear = false;
    }
    PQconninfoFree(options);
    return is_clear || failed(failure, "its URL is not of the form postgresql://USER:PASSWORD@HOST:"
                                       "PORT/NAME?OPTION=VALUE; in a password, write @ as %%40, / "
                                       "as %%2F and %% as %%25");
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static bool take_lock(PGconn *connection, bool is_node, struct failure *failure)
{
    PGresult *result = PQexec(connection, is_node ? SHARE_LOCK : TAKE_LOCK);
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    bool taken = PQresultStatus(result) == PGRES_TUPLES_OK;
    if (code && strcmp(code, LOCK_NOT_AVAILABLE) == 0)
        failed(failure, "it is in use by another server");
    else if (!taken)
        postgres_failed(connection, result, failure);
    PQclear(result);
    return taken;
}

static bool start_node(PGconn *connection, int64_t *node_id, struct failure *failure)
{
    /* In any other encoding, one player's name could make every save fail. */
    const char *encoding = PQparameterStatus(connection, "server_encoding");
    if (encoding && strcmp(encoding, "UTF8") != 0)
        return failed(failure, "its encoding is %s, and must be UTF8", encoding);
    return postgres_schema_migrate(connection, failure) &&
           postgres_run_script(
               connection,
               "UPDATE sightline SET last_node_id = last_node_id + 1 RETURNING last_node_id",
               node_id, failure);
}

static bool resume_node(PGconn *connection, int64_t node_id, struct failure *failure)
{
    int64_t last_id;
    return postgres_run_script(connection, "SELECT last_node_id FROM sightline", &last_id,
                               failure) &&
           (last_id == node_id ||
            failed(failure, "another server has used the database since this one started, so this "
                            "one must be stopped"));
}

/* A node that hangs must not keep its locks: others end its sessions by this name once its lease
 * is over, and before that an open transaction times out. */
static bool mark_as_node(PGconn *connection, int64_t node_id, struct failure *failure)
{
    char script[128];
    snprintf(script, sizeof script,
             "SET application_name = 'sightline node %" PRId64 "';"
             "SET idle_in_transaction_session_timeout = 3000",
             node_id);
    return postgres_run_script(connection, script, NULL, failure);
}

static bool set_up(PGconn *connection, bool is_node, int64_t *node_id, struct failure *failure)
{
    if (PQstatus(connection) != CONNECTION_OK)
        return postgres_failed(connection, NULL, failure);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    if (!postgres_run_script(connection, SETTINGS, NULL, failure) ||
        !take_lock(connection, is_node, failure))
        return false;
    if (is_node)
        return (*node_id || start_node(connection, node_id, failure)) &&
               mark_as_node(connection, *node_id, failure);
    return *node_id ? resume_node(connection, *node_id, failure)
                    : start_node(connection, node_id, failure);
}

PGconn *postgres_session_open(const char *url, bool is_node, int64_t *node_id,
                              struct failure *failure)
{
    if (!check_url(url, failure))
        return NULL;
    const char *const values[] = {"5", "5", "1", "10000", "sightline", url, "UTF8", NULL};
    PGconn *connection = PQconnectdbParams(OPTION_NAMES, values, true);
    if (set_up(connection, is_node, node_id, failure))
        return connection;
    PQfinish(connection);
    return NULL;
}
