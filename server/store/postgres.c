#include <store/postgres.h>

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include <common/array.h>
#include <common/hash_map.h>

#include "postgres_calls.h"
#include "postgres_session.h"

enum {
    MAX_IN_FLIGHT = 1024, /* statements sent before their results are read */
    NUMBER_TEXT_BYTES = 32
};

/* PostgreSQL's fixed numbers for its types. */
enum {
    OID_BOOL = 16,
    OID_BYTEA = 17,
    OID_INT8 = 20,
    OID_INT4 = 23,
    OID_FLOAT8 = 701
};

struct postgres_driver {
    struct sql sql;
    char *url;
    PGconn *connection;              /* NULL while there is none */
    struct hash_map *prepared_names; /* by the address of the statement's text */
    struct sql_statement *in_flight; /* one for each result to come */
};

static struct postgres_driver *driver_of(struct sql *sql)
{
    return (struct postgres_driver *)sql;
}

/* ---- Reading results ---- */

static struct sql_value column_value(const PGresult *result, int row, int column)
{
    if (PQgetisnull(result, row, column))
        return sql_text(NULL);
    const char *text = PQgetvalue(result, row, column);
    size_t size = 0;
    switch (PQftype(result, column)) {
    case OID_BOOL:
        return sql_integer(*text == 't');
    case OID_INT4:
    case OID_INT8:
        return sql_integer(strtoll(text, NULL, 10));
    case OID_FLOAT8:
        return sql_real(strtod(text, NULL));
    case OID_BYTEA: {
        const uint8_t *bytes = PQunescapeBytea((const uint8_t *)text, &size);
        return sql_blob(bytes, size);
    }
    default:
        return sql_text(text);
    }
}

static void deliver_rows(const PGresult *result, const struct sql_statement *statement)
{
    int column_count = PQnfields(result);
    assert(column_count <= SQL_MAX_VALUES);
    for (int row = 0; statement->on_row && row < PQntuples(result); row++) {
        struct sql_value values[SQL_MAX_VALUES];
        for (int column = 0; column < column_count; column++)
            values[column] = column_value(result, row, column);
        statement->on_row(statement->context, values);
        for (int column = 0; column < column_count; column++)
            PQfreemem((void *)values[column].blob.data);
    }
}

/* Reads every result, even after an error, so that the connection can be used again. */
static bool read_results(struct sql *sql)
{
    struct postgres_driver *driver = driver_of(sql);
    PGconn *connection = driver->connection;
    if (!arrlenu(driver->in_flight))
        return true;
    bool succeeded = PQpipelineSync(connection) || postgres_failed(connection, NULL, &sql->failure);
    for (size_t i = 0; i < arrlenu(driver->in_flight) && PQstatus(connection) == CONNECTION_OK;
         i++) {
        for (PGresult *result; (result = PQgetResult(connection)); PQclear(result)) {
            ExecStatusType status = PQresultStatus(result);
            if (status == PGRES_TUPLES_OK)
                deliver_rows(result, &driver->in_flight[i]);
            else if (status != PGRES_COMMAND_OK && succeeded)
                succeeded = postgres_failed(connection, result, &sql->failure);
        }
    }
    arrclear(driver->in_flight);

    PGresult *end = PQgetResult(connection);
    if (succeeded &&
        (PQresultStatus(end) != PGRES_PIPELINE_SYNC || !PQexitPipelineMode(connection)))
        succeeded = postgres_failed(connection, end, &sql->failure);
    PQclear(end);
    return succeeded;
}

/* ---- Sending ---- */

struct parameters {
    const char *values[SQL_MAX_VALUES];
    int sizes[SQL_MAX_VALUES], is_binary[SQL_MAX_VALUES];
    char numbers[SQL_MAX_VALUES][NUMBER_TEXT_BYTES];
};

static void set_parameter(struct parameters *parameters, size_t place, struct sql_value value)
{
    char *number = parameters->numbers[place];
    if (value.type == SQL_INTEGER)
        snprintf(number, NUMBER_TEXT_BYTES, "%" PRId64, value.integer);
    else if (value.type == SQL_REAL)
        snprintf(number, NUMBER_TEXT_BYTES, "%.17g", value.real);

    parameters->is_binary[place] = value.type == SQL_BLOB;
    parameters->sizes[place] = (int)value.blob.size;
    if (value.type == SQL_BLOB)
        parameters->values[place] = value.blob.size ? (const char *)value.blob.data : "";
    else
        parameters->values[place] =
            value.type == SQL_INTEGER || value.type == SQL_REAL ? number : value.text;
}

/* Returns the statement's name on this connection, or NULL. */
static const char *prepare(struct postgres_driver *driver, const char *text)
{
    char *name = hash_map_find(driver->prepared_names, KEY_OF(text));
    if (name)
        return name;
    name = format_text("s%zu", hash_map_count(driver->prepared_names));
    hash_map_add(&driver->prepared_names, KEY_OF(text), name);
    arrput(driver->in_flight, (struct sql_statement){0});
    return PQsendPrepare(driver->connection, name, text, 0, NULL) ? name : NULL;
}

static bool ensure_connection(struct postgres_driver *driver)
{
    struct sql *sql = &driver->sql;
    if (!driver->connection)
        driver->connection =
            postgres_session_open(driver->url, sql->is_node, &sql->node_id, &sql->failure);
    return driver->connection;
}

static bool send_statement(struct sql *sql, const struct sql_statement *statement)
{
    struct postgres_driver *driver = driver_of(sql);
    if (!ensure_connection(driver))
        return false;
    struct parameters parameters;
    for (size_t i = 0; i < statement->value_count; i++)
        set_parameter(&parameters, i, statement->values[i]);

    PGconn *connection = driver->connection;
    const char *name = PQenterPipelineMode(connection) ? prepare(driver, statement->text) : NULL;
    if (!name || !PQsendQueryPrepared(connection, name, (int)statement->value_count,
                                      parameters.values, parameters.sizes, parameters.is_binary, 0))
        return postgres_failed(connection, NULL, &sql->failure);
    arrput(driver->in_flight, *statement);
    return arrlenu(driver->in_flight) < MAX_IN_FLIGHT || read_results(sql);
}

static bool test_read(struct sql *sql)
{
    return send_statement(sql, &(struct sql_statement){.text = "SELECT format FROM sightline"});
}

static bool test_write(struct sql *sql)
{
    return send_statement(sql,
                          &(struct sql_statement){.text = "UPDATE sightline SET format = format"});
}

/* An error skips the rest of the pipeline, so any statement may have been left unprepared. */
static void roll_back(struct sql *sql)
{
    struct postgres_driver *driver = driver_of(sql);
    hash_map_clear(&driver->prepared_names, free);
    arrclear(driver->in_flight);
    if (driver->connection && PQexitPipelineMode(driver->connection) &&
        postgres_run_script(driver->connection, "ROLLBACK; DEALLOCATE ALL", NULL, &sql->failure))
        return;
    PQfinish(driver->connection);
    driver->connection = NULL;
}

/* ---- Opening and closing ---- */

static void close_driver(struct sql *sql)
{
    struct postgres_driver *driver = driver_of(sql);
    PQfinish(driver->connection);
    hash_map_clear(&driver->prepared_names, free);
    arrfree(driver->in_flight);
    free(driver->url);
    free(driver);
}

static const struct sql_driver CALLS = {
    .begin_statement = "BEGIN",
    .send = send_statement,
    .wait = read_results,
    .roll_back = roll_back,
    .check = test_read,
    .test_write = test_write,
    .close = close_driver,
};

bool is_postgres_url(const char *location)
{
    return strstr(location, "postgresql://") == location ||
           strstr(location, "postgres://") == location;
}

static struct sql *open_driver(const char *url, bool is_node, int64_t node_id,
                               struct failure *failure)
{
    struct postgres_driver *driver = allocate_zeroed(1, sizeof *driver);
    driver->sql = (struct sql){.driver = &CALLS, .node_id = node_id, .is_node = is_node};
    driver->url = copy_text(url);
    if (ensure_connection(driver))
        return &driver->sql;
    failed(failure, "cannot use the PostgreSQL database: %s", driver->sql.failure.text);
    close_driver(&driver->sql);
    return NULL;
}

struct sql *postgres_open(const char *url, struct failure *failure)
{
    return open_driver(url, false, 0, failure);
}

struct sql *postgres_open_as_node(const char *url, int64_t node_id, struct failure *failure)
{
    return open_driver(url, true, node_id, failure);
}
