/* A client's IP address, without a port. IPv4 is held as IPv6 (::ffff:a.b.c.d), so that a client is
 * the same host whichever kind of socket it came through. */
#pragma once

#include <netinet/in.h>

#include <common/address.h>

struct host {
    struct in6_addr ip;
};

struct host_text {
    char text[INET6_ADDRSTRLEN];
};

struct host host_of_address(const struct address *address);
struct host host_of_ipv4(const void *four_bytes);

/* Numbers only, such as "192.0.2.7" or "2001:db8::7". Leaves `host` alone on a failure. */
bool host_parse(struct host *host, const char *text);
struct host_text host_format(struct host host);

/* What one subscriber controls: an IPv4 address, or the /64 around an IPv6 one. */
struct host host_network(struct host host);
