/* The two ways in which a proxy says who its client is. Trust them only behind one. */
#pragma once

#include <common/bytes.h>
#include <net/host.h>

enum {
    MAX_PROXY_HEADER_BYTES = 4096
};

enum proxy_status {
    PROXY_TAKEN,
    PROXY_INCOMPLETE,
    PROXY_ABSENT, /* the stream starts with something else */
    PROXY_MALFORMED,
};

/* Moves the stream past a PROXY protocol header, of version 1 or 2. `client` is left alone when
 * the header names nobody, as in the proxy's own health checks. */
enum proxy_status proxy_take_header(struct bytes *stream, struct host *client);

/* Reads the last address of an X-Forwarded-For header. That is the one that our proxy added; the
 * client may have made up the others. */
bool proxy_parse_forwarded_for(const char *list, struct host *client);
