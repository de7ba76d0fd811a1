/* A scene_server of our own, on free loopback ports. It dies with the thread that started it.
 * Its log is held back, and is shown only if it fails. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include <jansson.h>

#include <common/address.h>
#include <common/failure.h>

struct server_launch {
    const char *program;      /* NULL: the scene_server beside this program */
    const char *const *flags; /* ends with NULL; the database is ":memory:" unless these say */
    bool shows_log;           /* as it is written, instead of holding it back */
    FILE *failure_stream;     /* where the held log goes if it fails; NULL for standard error */
};

struct server_process {
    pid_t pid; /* 0 when it is not running */
    struct address game, http, control;
    struct address admin; /* if the flags open it */
    int exit_status;      /* once it has ended by itself or been stopped; -1 for a signal */
    int output_fd, log_fd;
    FILE *failure_stream;
};

/* Returns when the server is ready. A failure leaves nothing to stop. */
bool server_process_start(struct server_process *server, const struct server_launch *launch,
                          struct failure *failure);

/* Sends SIGTERM and waits. Fails unless it exits with 0, so a crash or a sanitizer's report fails
 * the run. Succeeds on a server that is not running. */
bool server_process_stop(struct server_process *server, struct failure *failure);

/* Sends SIGKILL and waits. */
void server_process_kill(struct server_process *server);

/* What a running server has logged so far. The caller frees it. */
char *server_process_log(const struct server_process *server);

/* Runs the server with `--check`, and returns its JSON, which the caller owns, or NULL. */
json_t *server_process_check(const struct server_launch *launch, struct failure *failure);
