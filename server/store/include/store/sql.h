/* A connection to SQLite or PostgreSQL, for one thread at a time.
 *
 * Statements are sent in batches: any number of sql_send(), and then one sql_finish(). PostgreSQL
 * pipelines them, so a batch costs about one round trip. Once a statement fails, the rest of its
 * batch is skipped, and an open transaction is rolled back. */
#pragma once

#include <stdint.h>

#include <common/bytes.h>
#include <common/failure.h>
#include <common/memory.h>

enum {
    SQL_MAX_VALUES = 24 /* in a row, or as a statement's parameters */
};

enum sql_type {
    SQL_NULL,
    SQL_INTEGER,
    SQL_REAL,
    SQL_TEXT,
    SQL_BLOB
};

/* The fields that are not of its type are zero, so a null reads as 0 or NULL. */
struct sql_value {
    enum sql_type type;
    int64_t integer;
    double real;
    const char *text;
    struct bytes blob;
};

struct sql_statement {
    const char *text;               /* a constant, since its address names the prepared form */
    const struct sql_value *values; /* for $1, $2 and so on; needed only during sql_send() */
    size_t value_count;

    /* Called for each row, in the order sent, at some time before sql_finish() returns. The row
     * lasts for the call. */
    void (*on_row)(void *context, const struct sql_value *row);
    void *context;
};

/* Fills a statement's `values` and `value_count`. */
#define SQL_VALUES(...)                                                                            \
    .values = (const struct sql_value[]){__VA_ARGS__},                                             \
    .value_count = COUNT_OF(((const struct sql_value[]){__VA_ARGS__}))

struct sql;

/* A call that returns false has described the cause in the connection's `failure`. */
struct sql_driver {
    const char *begin_statement;
    bool (*send)(struct sql *sql, const struct sql_statement *statement);
    bool (*wait)(struct sql *sql);
    void (*roll_back)(struct sql *sql);
    bool (*check)(struct sql *sql);      /* that the database is still there, and still ours */
    bool (*test_write)(struct sql *sql); /* writes something that changes nothing */
    void (*close)(struct sql *sql);
};

/* The first member of each driver's own struct. */
struct sql {
    const struct sql_driver *driver;
    int64_t node_id; /* this run's, where servers could share the database; else 0 */
    bool is_node;    /* of a cluster, so others share the database now */
    uint64_t statement_count;
    bool has_failed; /* in this batch */
    struct failure failure;
};

void sql_send(struct sql *sql, const struct sql_statement *statement);

/* Waits for the rows of all that was sent, and lets the batch go on. */
void sql_wait(struct sql *sql);

/* Sends a statement and waits. Gives its first value, or 0 with no row or after a failure. */
int64_t sql_ask_integer(struct sql *sql, struct sql_statement statement);

/* Ends a batch, and says whether all of it went well. */
bool sql_finish(struct sql *sql, struct failure *failure);

/* A batch that is one transaction, and on disk when sql_commit() returns true. */
void sql_begin(struct sql *sql);
void sql_send_test_write(struct sql *sql);
bool sql_commit(struct sql *sql, struct failure *failure);

bool sql_check(struct sql *sql, struct failure *failure);
void sql_close(struct sql *sql);

static inline struct sql_value sql_integer(int64_t integer)
{
    return (struct sql_value){SQL_INTEGER, .integer = integer};
}

static inline struct sql_value sql_real(double real)
{
    return (struct sql_value){SQL_REAL, .real = real};
}

/* NULL gives a null. */
static inline struct sql_value sql_text(const char *text)
{
    return (struct sql_value){text ? SQL_TEXT : SQL_NULL, .text = text};
}

static inline struct sql_value sql_blob(const void *data, size_t size)
{
    return (struct sql_value){SQL_BLOB, .blob = {data, size}};
}
