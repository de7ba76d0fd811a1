#include "services.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libpq-fe.h>

#include <common/clock.h>
#include <common/memory.h>

static const char SCRIPT[] = SOURCE_DIR "/tests/faults/services.sh";

static bool spawn_script(struct services *services, struct failure *failure)
{
    int commands[2], answers[2];
    if (pipe2(commands, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0)
        return failed(failure, "cannot make a pipe: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, commands[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
    int error = posix_spawn(&services->pid, SCRIPT, &actions, NULL,
                            (char *[]){(char *)SCRIPT, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(commands[0]);
    close(answers[1]);
    services->commands = fdopen(commands[1], "w");
    services->answers = fdopen(answers[0], "r");
    return !error || failed(failure, "cannot run %s: %s", SCRIPT, strerror(error));
}

bool services_start(struct services *services, struct failure *failure)
{
    *services = (struct services){0};
    if (!spawn_script(services, failure))
        return false;
    char line[512], port[8];
    if (!fgets(line, sizeof line, services->answers) ||
        sscanf(line, "%255s %63s %7s", services->postgres_folder, services->postgres_password,
               port) != 3)
        return failed(failure, "PostgreSQL and NATS did not start");
    services->nats_port = (uint16_t)strtoul(port, NULL, 10);
    return true;
}

void services_stop(struct services *services)
{
    fclose(services->commands);
    waitpid(services->pid, NULL, 0);
    fclose(services->answers);
}

void services_begin(struct services *services, const char *command)
{
    fprintf(services->commands, "%s\n", command);
    fflush(services->commands);
    services->is_busy = true;
}

static double read_answer(struct services *services)
{
    char line[64];
    services->is_busy = false;
    return fgets(line, sizeof line, services->answers) ? strtod(line, NULL) : NAN;
}

bool services_are_busy(struct services *services)
{
    struct pollfd answer = {.fd = fileno(services->answers), .events = POLLIN};
    if (services->is_busy && poll(&answer, 1, 0) > 0)
        read_answer(services);
    return services->is_busy;
}

double services_cpu_s(struct services *services)
{
    services_begin(services, "cpu_ns");
    return read_answer(services) / (double)NS_PER_S;
}

char *services_postgres_url(const struct services *services, uint16_t port)
{
    const char *password = services->postgres_password;
    return port ? format_text("postgresql://sightline:%s@127.0.0.1:%u/postgres", password, port)
                : format_text("postgresql://sightline:%s@/postgres?host=%s", password,
                              services->postgres_folder);
}

double services_run_sql(const struct services *services, const char *script,
                        struct failure *failure)
{
    char *url = services_postgres_url(services, 0);
    PGconn *connection = PQconnectdb(url);
    PGresult *result = PQexec(connection, script);
    double value = PQntuples(result) ? strtod(PQgetvalue(result, 0, 0), NULL) : 0;
    if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK) {
        failed(failure, "PostgreSQL: %s", PQerrorMessage(connection));
        value = NAN;
    }
    PQclear(result);
    PQfinish(connection);
    free(url);
    return value;
}
