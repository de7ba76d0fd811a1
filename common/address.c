#include <common/address.h>

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && !text[digits] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

bool address_parse(const char *text, struct address *address, struct failure *failure)
{
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !is_port(colon + 1))
        return failed(failure, "\"%s\" is not HOST:PORT with a port from 0 to 65535", text);
    int bracket = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracket, text + bracket);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int error = getaddrinfo(host, colon + 1, &hints, &found);
    if (error)
        return failed(failure, "cannot find the host \"%s\": %s", host, gai_strerror(error));
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *next = found; next; next = next->ai_next)
        if (next->ai_family == AF_INET && chosen->ai_family != AF_INET)
            chosen = next;
    *address = (struct address){.size = chosen->ai_addrlen};
    memcpy(&address->v6, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

struct address address_of_socket(int socket)
{
    struct address address = {.v6 = {0}, .size = sizeof address.v6};
    getsockname(socket, &address.any, &address.size);
    return address;
}

struct address address_of_peer(int socket)
{
    struct address address = {.v6 = {0}, .size = sizeof address.v6};
    getpeername(socket, &address.any, &address.size);
    return address;
}

struct address_text address_format(const struct address *address)
{
    struct address_text result;
    char host[INET6_ADDRSTRLEN] = "";
    bool is_v6 = address->any.sa_family == AF_INET6;
    if (is_v6)
        inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
    else
        inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host);
    snprintf(result.text, sizeof result.text, is_v6 ? "[%s]:%u" : "%s:%u", host,
             address_port(address));
    return result;
}

uint16_t address_port(const struct address *address)
{
    return ntohs(address->any.sa_family == AF_INET6 ? address->v6.sin6_port : address->v4.sin_port);
}

bool address_is_loopback(const struct address *address)
{
    if (address->any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
    return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}
