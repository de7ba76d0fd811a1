#include <common/address.h>

#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/cli.h>
#include <common/memory.h>

uint16_t address_port(const struct address *address)
{
    if (address->storage.ss_family == AF_INET6)
        return ntohs(((const struct sockaddr_in6 *)&address->storage)->sin6_port);
    return ntohs(((const struct sockaddr_in *)&address->storage)->sin_port);
}

bool address_is_loopback(const struct address *address)
{
    if (address->storage.ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)&address->storage)->sin6_addr);
    in_addr_t host = ntohl(((const struct sockaddr_in *)&address->storage)->sin_addr.s_addr);
    return host >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static void write_text(struct address *address)
{
    char host[64] = "";
    getnameinfo(address_raw(address), address->size, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    snprintf(address->text, sizeof address->text,
             address->storage.ss_family == AF_INET6 ? "[%s]:%u" : "%s:%u", host,
             address_port(address));
}

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && !text[digits] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

static const struct addrinfo *prefer_ipv4(const struct addrinfo *found)
{
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (each->ai_family == AF_INET)
            return each;
    return found;
}

bool address_parse(struct address *address, const char *text, struct failure *failure)
{
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !is_port(colon + 1))
        return failed(failure, "\"%s\" is not HOST:PORT with a port from 0 to 65535", text);

    int brackets = text[0] == '[' && colon[-1] == ']';
    char *host = format_text("%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    int error = getaddrinfo(host, colon + 1, &hints, &found);
    free(host);
    if (error)
        return failed(failure, "cannot find the host of \"%s\": %s", text, gai_strerror(error));

    const struct addrinfo *chosen = prefer_ipv4(found);
    *address = (struct address){.size = chosen->ai_addrlen};
    memcpy(&address->storage, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    write_text(address);
    return true;
}

struct address address_of_socket(int socket_fd)
{
    struct address address = {.size = sizeof address.storage};
    getsockname(socket_fd, (struct sockaddr *)&address.storage, &address.size);
    write_text(&address);
    return address;
}

struct address address_of_peer(int socket_fd)
{
    struct address address = {.size = sizeof address.storage};
    getpeername(socket_fd, (struct sockaddr *)&address.storage, &address.size);
    write_text(&address);
    return address;
}

struct address address_from_option(const char *option_name, const char *text)
{
    struct address address;
    struct failure failure;
    if (!address_parse(&address, text, &failure))
        cli_reject("--%s: %s", option_name, failure.text);
    return address;
}
