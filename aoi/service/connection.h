/* A client's connection. Each has a thread and an event loop of its own, so one client's slow
 * update delays no other. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct service {
    uint32_t max_connections;
    size_t max_world_bytes;
    atomic_uint connection_count;
};

/* Takes the socket, which must not block, and serves it or turns it away. */
void connection_start(struct service *service, int socket_fd);
