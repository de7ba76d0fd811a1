#include <harness/server_process.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <common/array.h>
#include <common/paths.h>

enum {
    WAIT_LIMIT_S = 120,
    EXIT_CANNOT_RUN = 127
};

/* clang-format off */
static const char *const SERVING_FLAGS[] = {
    "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--control", "127.0.0.1:0",
    "--db", ":memory:", NULL};
/* clang-format on */
static const char *const CHECKING_FLAGS[] = {"--check", "--json", "-", NULL};

static _Noreturn void become_server(const char **arguments, pid_t parent, int output_fd, int log_fd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_CANNOT_RUN);
    /* In a group of its own, Ctrl-C reaches only the parent, which decides how the server ends. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    dup2(output_fd, STDOUT_FILENO);
    if (log_fd >= 0)
        dup2(log_fd, STDERR_FILENO);
    execv(arguments[0], (char **)arguments);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", arguments[0], strerror(errno));
    _exit(EXIT_CANNOT_RUN);
}

static void append_flags(const char ***arguments, const char *const *flags)
{
    for (; flags && *flags; flags++)
        arrput(*arguments, *flags);
}

static void release(struct server_process *server)
{
    close(server->output_fd);
    if (server->log_fd >= 0)
        close(server->log_fd);
    server->pid = 0;
}

static bool spawn(struct server_process *server, const struct server_launch *launch,
                  const char *const *first_flags, struct failure *failure)
{
    *server = (struct server_process){.failure_stream = launch->failure_stream};
    int output[2];
    if (pipe2(output, O_CLOEXEC) != 0)
        return failed(failure, "cannot start the server: %s", strerror(errno));
    server->output_fd = output[0];
    server->log_fd = launch->shows_log ? -1 : memfd_create("server log", MFD_CLOEXEC);

    char *program =
        launch->program ? copy_text(launch->program) : sibling_program_path("scene_server");
    const char **arguments = NULL;
    arrput(arguments, program);
    append_flags(&arguments, first_flags);
    append_flags(&arguments, launch->flags);
    arrput(arguments, NULL);

    pid_t parent = getpid();
    server->pid = fork();
    if (server->pid == 0)
        become_server(arguments, parent, output[1], server->log_fd);
    if (server->pid < 0) {
        failed(failure, "cannot start the server: %s", strerror(errno));
        release(server);
    }
    close(output[1]);
    arrfree(arguments);
    free(program);
    return server->pid != 0;
}

/* Appends to a growable array. False once the output has closed; a server that hangs is killed. */
static bool read_output(const struct server_process *server, uint8_t **output)
{
    int ready =
        poll(&(struct pollfd){.fd = server->output_fd, .events = POLLIN}, 1, WAIT_LIMIT_S * 1000);
    if (ready < 0)
        return errno == EINTR;
    if (ready == 0)
        kill(server->pid, SIGKILL);
    uint8_t chunk[4096];
    ssize_t size = read(server->output_fd, chunk, sizeof chunk);
    if (size > 0)
        append_bytes(output, chunk, (size_t)size);
    return size > 0;
}

char *server_process_log(const struct server_process *server)
{
    struct stat status;
    size_t size = fstat(server->log_fd, &status) == 0 ? (size_t)status.st_size : 0;
    char *text = allocate_zeroed(size + 1, 1);
    if (pread(server->log_fd, text, size, 0) < 0)
        text[0] = '\0';
    return text;
}

static int reap(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* Reads the rest of the output, and judges how the server ended. */
static bool finish(struct server_process *server, uint8_t **output, struct failure *failure)
{
    while (read_output(server, output))
        continue;
    int status = reap(server->pid);
    if (status != 0) {
        char *log = server_process_log(server);
        fputs(log, server->failure_stream ? server->failure_stream : stderr);
        free(log);
    }
    release(server);
    server->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (WIFSIGNALED(status))
        return failed(failure, "the server died: %s", strsignal(WTERMSIG(status)));
    return status == 0 || failed(failure, "the server exited with status %d", WEXITSTATUS(status));
}

static bool find_address(const uint8_t *output, const char *words, struct address *address)
{
    if (!output)
        return false;
    const char *end = (const char *)output + arrlenu(output);
    const char *start = memmem(output, arrlenu(output), words, strlen(words));
    const char *line_end = start ? memchr(start, '\n', (size_t)(end - start)) : NULL;
    if (!line_end)
        return false;
    start += strlen(words);
    char text[sizeof address->text];
    snprintf(text, sizeof text, "%.*s", (int)(line_end - start), start);
    return address_parse(address, text, &(struct failure){0});
}

bool server_process_start(struct server_process *server, const struct server_launch *launch,
                          struct failure *failure)
{
    if (!spawn(server, launch, SERVING_FLAGS, failure))
        return false;
    uint8_t *output = NULL;
    bool ready = false;
    while (!ready && read_output(server, &output))
        ready = find_address(output, "listening on ", &server->game) &&
                find_address(output, "http on ", &server->http) &&
                find_address(output, "control on ", &server->control);
    find_address(output, "admin on ", &server->admin);
    if (!ready && finish(server, &output, failure))
        failed(failure, "the server exited before it was ready");
    arrfree(output);
    return ready;
}

bool server_process_stop(struct server_process *server, struct failure *failure)
{
    if (!server->pid)
        return true;
    kill(server->pid, SIGTERM);
    uint8_t *output = NULL;
    bool clean = finish(server, &output, failure);
    arrfree(output);
    return clean;
}

void server_process_kill(struct server_process *server)
{
    if (!server->pid)
        return;
    kill(server->pid, SIGKILL);
    reap(server->pid);
    release(server);
}

json_t *server_process_check(const struct server_launch *launch, struct failure *failure)
{
    struct server_process server;
    if (!spawn(&server, launch, CHECKING_FLAGS, failure))
        return NULL;
    uint8_t *output = NULL;
    json_t *summary = NULL;
    if (finish(&server, &output, failure)) {
        json_error_t error;
        summary = json_loadb((const char *)output, arrlenu(output), 0, &error);
        if (!summary)
            failed(failure, "the server's --check printed no JSON: %s", error.text);
    }
    arrfree(output);
    return summary;
}
