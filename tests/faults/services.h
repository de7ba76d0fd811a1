/* A private PostgreSQL and NATS, which services.sh runs for as long as this program does. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include <common/failure.h>

struct services {
    pid_t pid;
    FILE *commands, *answers;
    char postgres_folder[256], postgres_password[64];
    uint16_t nats_port;
    bool is_busy; /* with a command */
};

bool services_start(struct services *services, struct failure *failure);
void services_stop(struct services *services);

/* Starts a function of the script, such as "stop_postgres", and doesn't wait for it. */
void services_begin(struct services *services, const char *command);
bool services_are_busy(struct services *services);

double services_cpu_s(struct services *services);

/* With a port, it leads there on loopback, as to a relay. The caller frees it. */
char *services_postgres_url(const struct services *services, uint16_t port);

/* Runs a script, and gives the first value of its last result, or 0. NAN on a failure. */
double services_run_sql(const struct services *services, const char *script,
                        struct failure *failure);
