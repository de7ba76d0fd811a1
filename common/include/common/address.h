/* HOST:PORT, as the command lines give it: "127.0.0.1:7777", "localhost:0" or "[::1]:7777". */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

#include <common/failure.h>

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
};

struct address_text {
    char text[64];
};

/* Of a name with several addresses, takes an IPv4 one if there is any. */
bool address_parse(const char *text, struct address *address, struct failure *failure);

struct address address_of_socket(int socket);
struct address address_of_peer(int socket);

struct address_text address_format(const struct address *address);
uint16_t address_port(const struct address *address);
bool address_is_loopback(const struct address *address);
