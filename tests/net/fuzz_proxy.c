/* What a proxy says of its client, as a PROXY protocol header and as X-Forwarded-For. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <net/proxy.h>

static void check_survives_formatting(struct host host)
{
    struct host parsed;
    assert(host_parse(&parsed, host_format(host).text) && IN6_ARE_ADDR_EQUAL(&parsed.ip, &host.ip));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct host host = {0};
    struct bytes stream = {data, size};
    enum proxy_status status = proxy_take_header(&stream, &host);
    assert(status != PROXY_INCOMPLETE || size < MAX_PROXY_HEADER_BYTES);
    assert(stream.data + stream.size == data + size);
    assert((status == PROXY_TAKEN) == (stream.size < size));
    check_survives_formatting(host);

    /* How a header is cut into packets must not matter. */
    if (status == PROXY_TAKEN) {
        struct bytes start = {data, size - stream.size - 1};
        status = proxy_take_header(&start, &host);
        assert(status == PROXY_INCOMPLETE);
    }

    char *list = format_text("%.*s", (int)size, size ? (const char *)data : "");
    if (proxy_parse_forwarded_for(list, &host))
        check_survives_formatting(host);
    free(list);
    return 0;
}
