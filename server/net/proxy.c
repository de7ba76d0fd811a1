/* Version 1 of the PROXY protocol is a line, with the client's address and port first:
 *
 *     PROXY TCP4 192.0.2.7 10.0.0.1 50312 7777\r\n
 *
 * Version 2 is binary:
 *
 *     12 bytes of signature | version and command | family | size of the rest (2 bytes)
 *     the client's address | ours | the two ports | extensions
 */
#include <net/proxy.h>

#include <stdlib.h>
#include <string.h>

#include <common/memory.h>

enum {
    V1_MAX_BYTES = 107,
    V2_SIGNATURE_BYTES = 12,
    V2_FIXED_BYTES = 16,
    V2_COMMAND_LOCAL = 0x20,
    V2_COMMAND_PROXY = 0x21,
    V2_TCP4 = 0x11,
    V2_TCP6 = 0x21,
    V2_TCP4_BYTES = 12,
    V2_TCP6_BYTES = 36,
};

static enum proxy_status read_v1(struct bytes stream, struct host *client, size_t *size)
{
    size_t searched = stream.size < V1_MAX_BYTES ? stream.size : V1_MAX_BYTES;
    const uint8_t *end = memmem(stream.data, searched, "\r\n", 2);
    if (!end)
        return searched < V1_MAX_BYTES ? PROXY_INCOMPLETE : PROXY_MALFORMED;
    *size = (size_t)(end - stream.data) + 2;

    char line[V1_MAX_BYTES] = "", *rest = line;
    memcpy(line, stream.data, *size - 2);
    strsep(&rest, " ");
    const char *family = strsep(&rest, " "), *source = strsep(&rest, " ");
    if (strcmp(family, "UNKNOWN") == 0)
        return PROXY_TAKEN;
    bool is_tcp = strcmp(family, "TCP4") == 0 || strcmp(family, "TCP6") == 0;
    return is_tcp && source && host_parse(client, source) ? PROXY_TAKEN : PROXY_MALFORMED;
}

static enum proxy_status read_v2(struct bytes stream, struct host *client, size_t *size)
{
    if (stream.size < V2_FIXED_BYTES)
        return PROXY_INCOMPLETE;
    const uint8_t *fields = stream.data + V2_SIGNATURE_BYTES, *rest = stream.data + V2_FIXED_BYTES;
    uint8_t command = fields[0], family = fields[1];
    size_t rest_bytes = (size_t)fields[2] << 8 | fields[3];
    *size = V2_FIXED_BYTES + rest_bytes;
    if (*size > MAX_PROXY_HEADER_BYTES ||
        (command != V2_COMMAND_LOCAL && command != V2_COMMAND_PROXY))
        return PROXY_MALFORMED;
    if (stream.size < *size)
        return PROXY_INCOMPLETE;

    if (command == V2_COMMAND_LOCAL || (family != V2_TCP4 && family != V2_TCP6))
        return PROXY_TAKEN;
    if (rest_bytes < (family == V2_TCP4 ? V2_TCP4_BYTES : V2_TCP6_BYTES))
        return PROXY_MALFORMED;
    if (family == V2_TCP4)
        *client = host_of_ipv4(rest);
    else
        memcpy(&client->ip, rest, sizeof client->ip);
    return PROXY_TAKEN;
}

static const struct {
    const char *signature;
    size_t signature_bytes;
    enum proxy_status (*read)(struct bytes stream, struct host *client, size_t *size);
} versions[] = {
    {"PROXY ", sizeof "PROXY " - 1, read_v1},
    {"\r\n\r\n\0\r\nQUIT\n", V2_SIGNATURE_BYTES, read_v2},
};

enum proxy_status proxy_take_header(struct bytes *stream, struct host *client)
{
    if (stream->size == 0)
        return PROXY_INCOMPLETE;
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        bool is_short = stream->size < versions[i].signature_bytes;
        size_t size = is_short ? stream->size : versions[i].signature_bytes;
        if (memcmp(stream->data, versions[i].signature, size) != 0)
            continue;
        enum proxy_status status =
            is_short ? PROXY_INCOMPLETE : versions[i].read(*stream, client, &size);
        if (status == PROXY_TAKEN)
            *stream = (struct bytes){stream->data + size, stream->size - size};
        return status;
    }
    return PROXY_ABSENT;
}

bool proxy_parse_forwarded_for(const char *list, struct host *client)
{
    const char *comma = strrchr(list, ',');
    const char *last = comma ? comma + 1 : list;
    char *text = copy_text(last + strspn(last, " \t["));
    text[strcspn(text, " \t]")] = '\0';

    /* Some proxies add the port, as in 192.0.2.7:50312 or [2001:db8::7]:50312. */
    char *colon = strchr(text, ':');
    if (colon && colon == strrchr(text, ':'))
        *colon = '\0';
    bool is_address = host_parse(client, text);
    free(text);
    return is_address;
}
