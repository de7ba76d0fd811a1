/* TCP addresses, and their written form HOST:PORT. An IPv6 host goes in brackets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

#include <common/failure.h>

struct address {
    struct sockaddr_storage storage;
    socklen_t size;
    char text[80]; /* with the host in numbers */
};

/* Looks up a host's name, and prefers its IPv4 address. Port 0 is allowed. */
bool address_parse(struct address *address, const char *text, struct failure *failure);

/* The same for a command-line option. Rejects a bad address, as cli_reject() does. */
struct address address_from_option(const char *option_name, const char *text);

/* The local end of a socket that is bound or connecting. */
struct address address_of_socket(int socket_fd);

struct address address_of_peer(int socket_fd);

uint16_t address_port(const struct address *address);
bool address_is_loopback(const struct address *address);

static inline const struct sockaddr *address_raw(const struct address *address)
{
    return (const struct sockaddr *)&address->storage;
}
