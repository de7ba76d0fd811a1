#include "socket_floor.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <common/address.h>
#include <common/array.h>
#include <common/clock.h>
#include <common/statistics.h>

enum {
    WRITE_BYTES = 200,
    ROUNDS = 21,
    ROUND_INTERVAL_MS = 100, /* as ticks come, so that the reader falls asleep as the bots do */
    ACCEPT_WAIT_MS = 10000
};

/* Waits for its sockets through epoll, as the bots do, until it is killed. */
static _Noreturn void be_the_reader(const struct address *address, uint32_t count, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int watcher = epoll_create1(0);
    for (uint32_t i = 0; i < count; i++) {
        int fd = socket(AF_INET, SOCK_STREAM, 0);
        struct epoll_event readable = {.events = EPOLLIN, .data.fd = fd};
        if (fd < 0 || connect(fd, address_raw(address), address->size) != 0 ||
            epoll_ctl(watcher, EPOLL_CTL_ADD, fd, &readable) != 0)
            _exit(1);
    }
    while (getppid() == parent) {
        struct epoll_event ready[1024];
        int ready_count = epoll_wait(watcher, ready, COUNT_OF(ready), -1);
        for (int i = 0; i < ready_count; i++) {
            uint8_t bytes[16 * WRITE_BYTES];
            if (recv(ready[i].data.fd, bytes, sizeof bytes, 0) <= 0)
                close(ready[i].data.fd);
        }
    }
    _exit(1);
}

static bool accept_all(int listener, uint32_t count, int **sockets, struct failure *failure)
{
    while (arrlenu(*sockets) < count) {
        if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, ACCEPT_WAIT_MS) != 1)
            return failed(failure, "the socket floor's reader could open only %zu connections",
                          arrlenu(*sockets));
        int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (fd < 0)
            return failed(failure, "cannot accept for the socket floor: %s", strerror(errno));
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        arrput(*sockets, fd);
    }
    return true;
}

static bool time_rounds(const int *sockets, double *floor_ms, struct failure *failure)
{
    static const uint8_t bytes[WRITE_BYTES];
    double rounds_ms[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        uint64_t due_ns = monotonic_ns() + ROUND_INTERVAL_MS * NS_PER_MS;
        uint64_t cpu_ns = process_cpu_ns();
        for (size_t i = 0; i < arrlenu(sockets); i++)
            if (send(sockets[i], bytes, sizeof bytes, MSG_NOSIGNAL) < 0)
                return failed(failure, "cannot send for the socket floor: %s", strerror(errno));
        rounds_ms[round] = ns_to_ms(process_cpu_ns() - cpu_ns);
        struct timespec due = {(time_t)(due_ns / NS_PER_S), (long)(due_ns % NS_PER_S)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
    *floor_ms = percentile(rounds_ms, ROUNDS, 50);
    return true;
}

static bool measure_through(int listener, uint32_t count, double *floor_ms, struct failure *failure)
{
    struct address address = address_of_socket(listener);
    pid_t parent = getpid(), reader = fork();
    if (reader == 0)
        be_the_reader(&address, count, parent);
    if (reader < 0)
        return failed(failure, "cannot start the socket floor's reader: %s", strerror(errno));

    int *sockets = NULL;
    bool measured =
        accept_all(listener, count, &sockets, failure) && time_rounds(sockets, floor_ms, failure);
    /* A reset frees both ports at once, for the bots. */
    for (size_t i = 0; i < arrlenu(sockets); i++) {
        setsockopt(sockets[i], SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
                   sizeof(struct linger));
        close(sockets[i]);
    }
    arrfree(sockets);
    kill(reader, SIGKILL);
    waitpid(reader, NULL, 0);
    return measured;
}

bool socket_floor_measure(uint32_t connection_count, double *floor_ms, struct failure *failure)
{
    struct address any_port;
    if (!address_parse(&any_port, "127.0.0.1:0", failure))
        return false;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_listening = listener >= 0 &&
                        bind(listener, address_raw(&any_port), any_port.size) == 0 &&
                        listen(listener, SOMAXCONN) == 0;
    bool measured = is_listening
                        ? measure_through(listener, connection_count, floor_ms, failure)
                        : failed(failure, "cannot listen on loopback: %s", strerror(errno));
    if (listener >= 0)
        close(listener);
    return measured;
}
