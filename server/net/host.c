#include <net/host.h>

#include <arpa/inet.h>
#include <string.h>

enum {
    IPV4_OFFSET = 12,
    IPV6_NETWORK_BYTES = 8
};

struct host host_of_ipv4(const void *four_bytes)
{
    struct host host = {.ip.s6_addr = {[IPV4_OFFSET - 2] = 0xff, 0xff}};
    memcpy(host.ip.s6_addr + IPV4_OFFSET, four_bytes, sizeof(struct in_addr));
    return host;
}

struct host host_of_address(const struct address *address)
{
    if (address->storage.ss_family == AF_INET6)
        return (struct host){((const struct sockaddr_in6 *)&address->storage)->sin6_addr};
    return host_of_ipv4(&((const struct sockaddr_in *)&address->storage)->sin_addr);
}

bool host_parse(struct host *host, const char *text)
{
    struct in6_addr ip;
    if (inet_pton(AF_INET, text, &ip) == 1)
        *host = host_of_ipv4(&ip);
    else if (inet_pton(AF_INET6, text, &ip) == 1)
        host->ip = ip;
    else
        return false;
    return true;
}

struct host_text host_format(struct host host)
{
    struct host_text written;
    if (IN6_IS_ADDR_V4MAPPED(&host.ip))
        inet_ntop(AF_INET, host.ip.s6_addr + IPV4_OFFSET, written.text, sizeof written.text);
    else
        inet_ntop(AF_INET6, &host.ip, written.text, sizeof written.text);
    return written;
}

struct host host_network(struct host host)
{
    if (!IN6_IS_ADDR_V4MAPPED(&host.ip))
        memset(host.ip.s6_addr + IPV6_NETWORK_BYTES, 0, sizeof host.ip - IPV6_NETWORK_BYTES);
    return host;
}
