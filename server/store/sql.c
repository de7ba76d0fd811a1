#include <store/sql.h>

#include <assert.h>

static void attempt(struct sql *sql, bool (*call)(struct sql *))
{
    sql->has_failed = sql->has_failed || !call(sql);
}

void sql_send(struct sql *sql, const struct sql_statement *statement)
{
    assert(statement->value_count <= SQL_MAX_VALUES);
    sql->statement_count++;
    sql->has_failed = sql->has_failed || !sql->driver->send(sql, statement);
}

void sql_wait(struct sql *sql)
{
    attempt(sql, sql->driver->wait);
}

static void keep_integer(void *integer, const struct sql_value *row)
{
    *(int64_t *)integer = row[0].integer;
}

int64_t sql_ask_integer(struct sql *sql, struct sql_statement statement)
{
    int64_t integer = 0;
    statement.on_row = keep_integer;
    statement.context = &integer;
    sql_send(sql, &statement);
    sql_wait(sql);
    return integer;
}

bool sql_finish(struct sql *sql, struct failure *failure)
{
    sql_wait(sql);
    if (!sql->has_failed)
        return true;
    *failure = sql->failure;
    sql->has_failed = false;
    sql->driver->roll_back(sql);
    return false;
}

void sql_begin(struct sql *sql)
{
    sql_send(sql, &(struct sql_statement){.text = sql->driver->begin_statement});
}

void sql_send_test_write(struct sql *sql)
{
    attempt(sql, sql->driver->test_write);
}

bool sql_commit(struct sql *sql, struct failure *failure)
{
    sql_send(sql, &(struct sql_statement){.text = "COMMIT"});
    return sql_finish(sql, failure);
}

bool sql_check(struct sql *sql, struct failure *failure)
{
    attempt(sql, sql->driver->check);
    return sql_finish(sql, failure);
}

void sql_close(struct sql *sql)
{
    sql->driver->close(sql);
}
